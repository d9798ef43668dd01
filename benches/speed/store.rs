//! A seeded generator of archives, in the form that URM and `custody` both read.
//!
//! Sources are Markdown files of about 4 kB, with words that follow Zipf's law. Each record quotes
//! and cites some lines of one, and every fiftieth amends the record before it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::Result;

pub const APPROVAL: &str = "approval_study";
pub const PER_FOLDER: usize = 50;
const STUDY: &str = "study_synthetic";
const VOCABULARY: f64 = 30_000.0;
const COMMON: [&str; 24] = [
    "the", "of", "and", "to", "in", "a", "is", "was", "for", "with", "model", "data", "result",
    "sample", "run", "error", "value", "method", "baseline", "control", "rate", "signal", "dose",
    "sensor",
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    pub records: usize,
    pub sources: usize,
}

pub struct Source {
    pub path: String,
    pub sha256: String,
    pub text: String,
}

pub struct Store {
    pub root: PathBuf,
    pub size: Size,
    pub sources: Vec<Source>,
}

impl Store {
    pub fn generate(root: PathBuf, size: Size) -> Result<Self> {
        let sources: Vec<Source> = (0..size.sources).map(Source::numbered).collect();
        let mut registry = append(&root.join("data/events/sources.jsonl"))?;
        for (number, source) in sources.iter().enumerate() {
            append(&root.join(&source.path))?.write_all(source.text.as_bytes())?;
            let line = json!({
                "legacy_import": false, "source_id": format!("src_{number:06}"),
                "source_path": source.path, "source_sha256": source.sha256, "source_type": "markdown",
            });
            writeln!(registry, "{line}")?;
        }
        registry.flush()?;
        let store = Self { root, size, sources };
        store.write_records(0..size.records)?;
        Ok(store)
    }

    /// Appends records, as another program would. Numbers past the store's size are new ones.
    pub fn write_records(&self, numbers: Range<usize>) -> Result {
        let mut days = BTreeMap::<String, Vec<usize>>::new();
        for number in numbers {
            days.entry(self.time(number).strftime("%F").to_string()).or_default().push(number);
        }
        for (day, numbers) in days {
            let mut file =
                append(&self.root.join(format!("data/events/daily/{day}/events.jsonl")))?;
            numbers.into_iter().try_for_each(|number| writeln!(file, "{}", self.record(number)))?;
            file.flush()?;
        }
        Ok(())
    }

    /// The store's records span a year, or less if that would leave under thirty a day.
    fn time(&self, number: usize) -> Timestamp {
        let days = (self.size.records / 30).clamp(3, 365);
        let seconds = days * 86_400 * number / self.size.records.max(30);
        Timestamp::constant(1_735_689_600, 0) + SignedDuration::from_secs(seconds as i64)
    }

    pub fn record(&self, number: usize) -> Value {
        let (kind, particulars) = match number {
            0 => ("approval", approval()),
            _ if number.is_multiple_of(50) => ("amendment", self.amendment(number - 1)),
            _ if number.is_multiple_of(7) => ("claim", self.statement(number)),
            _ => ("observation", self.statement(number)),
        };
        let actor = if number.is_multiple_of(2) { "human" } else { "ai" };
        let at = self.time(number).to_string();
        let mut record = json!({
            "schema_version": "core/1.0", "record_id": id(number), "record_kind": kind,
            "study_id": STUDY, "occurred_at": at, "recorded_at": at, "status": "completed",
            "created_by": { "actor_id": format!("actor_{actor}"), "actor_type": actor },
            "approval_refs": [APPROVAL],
        });
        for (key, value) in particulars.as_object().into_iter().flatten() {
            record[key] = value.clone();
        }
        record
    }

    /// The source that a record cites, the first line that it cites, and its summary.
    pub fn quotation(&self, number: usize) -> (&Source, usize, String) {
        let source = &self.sources[number % self.sources.len()];
        let start = Rng::with_seed(number as u64).usize(3..20);
        let line = source.text.lines().nth(start - 1).unwrap_or_default();
        (source, start, format!("{line} Trial {}.", tag(number)))
    }

    fn statement(&self, number: usize) -> Value {
        let (Source { path, sha256, .. }, start, summary) = self.quotation(number);
        json!({
            "payload": { "summary": summary },
            "source_refs": [{
                "artifact_revision_id": format!("artifact_source@sha256:{sha256}"),
                "locator": { "kind": "line_range", "path": path, "start": start, "end": start + number % 8 },
                "verification_status": "integrity_verified",
            }],
        })
    }

    fn amendment(&self, target: usize) -> Value {
        let (.., old) = self.quotation(target);
        json!({
            "relations": [{ "type": "corrects", "target_id": id(target) }],
            "payload": {
                "summary": "Corrects a summary.", "reason": "The wording was incomplete.",
                "path": "/payload/summary", "recorded_value": old, "corrected_value": format!("{old} Rechecked."),
            },
        })
    }
}

fn approval() -> Value {
    let kinds = ["observation", "claim", "amendment"];
    json!({
        "record_id": APPROVAL, "status": "approved", "approval_refs": [],
        "payload": { "summary": "Approves the study.", "scope": { "study_ids": [STUDY], "record_kinds": kinds } },
    })
}

impl Source {
    fn numbered(number: usize) -> Self {
        let mut random = Rng::with_seed(number as u64);
        let mut text = format!("# {}\n\n", phrase(&mut random, 4));
        for _ in 0..random.usize(30..90) {
            let length = random.usize(8..16);
            text += &(phrase(&mut random, length) + ".\n");
        }
        let path = format!(
            "docs/area-{:02}/set-{:02}/doc-{number:06}.md",
            number / 1000,
            number / PER_FOLDER % 20
        );
        let sha256 = Sha256::digest(&text).iter().map(|byte| format!("{byte:02x}")).collect();
        Self { path, sha256, text }
    }
}

pub fn id(number: usize) -> String {
    format!("record_{number:07}")
}

/// A word that only this record has.
pub fn tag(number: usize) -> String {
    format!("t{number}x")
}

pub fn phrase(random: &mut Rng, words: usize) -> String {
    // A rank whose logarithm is uniform turns up in inverse proportion to its size.
    let ranks = (0..words).map(|_| VOCABULARY.powf(random.f64()) as usize - 1);
    ranks.map(word).collect::<Vec<_>>().join(" ")
}

fn word(mut rank: usize) -> String {
    if let Some(common) = COMMON.get(rank) {
        return (*common).to_owned();
    }
    let mut word = String::new();
    while rank > 0 || word.len() < 4 {
        word.extend([b"bcdfglmnprstv"[rank % 13], b"aeiou"[rank / 13 % 5]].map(char::from));
        rank /= 65;
    }
    word
}

pub fn append(path: &Path) -> Result<BufWriter<File>> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    Ok(BufWriter::new(File::options().create(true).append(true).open(path)?))
}
