//! Turning records and sources into entries.

use std::time::SystemTime;

use rusqlite::params;

use super::meanings::key_of;
use super::passages::{self, Cut};
use super::postings::Batch;
use super::{Tables, Upstream, said, words};
use crate::index::ahead;
use crate::index::facts::Recent;
use crate::integrity::Reading;
use crate::ledger::{Followed, RecordId};
use crate::store::{ArchivePath, Digest, Result, Root, Stamp};

/// The reading thread hands over sources once they hold this many passages: waking the other
/// costs more than a small source does.
const HANDFUL: usize = 200;

/// A source as it was found.
enum Found {
    Ended,
    Unmatched(Option<Stamp>),
    /// Each passage with its key and its words.
    Matched(Digest, Vec<(Cut, i64, String)>),
}

/// One write's additions.
pub(super) struct Intake<'a> {
    tables: &'a Tables,
    batch: Batch,
    /// The tables were empty, so nothing has older entries to delete.
    is_first: bool,
}

impl<'a> Intake<'a> {
    pub fn new(tables: &'a Tables, is_first: bool) -> Self {
        Self { tables, batch: Batch::default(), is_first }
    }

    pub fn finish(self) -> Result<()> {
        self.tables.post(self.batch)
    }

    pub fn sources(
        &mut self,
        root: &Root,
        sources: &[(ArchivePath, Option<Digest>)],
        step: &mut dyn FnMut(),
    ) -> Result<()> {
        let mut found = sources.iter().map(|(path, revision)| (path, read(root, path, *revision)));
        let handfuls = std::iter::from_fn(move || {
            let (mut handful, mut passages) = (Vec::new(), 0);
            while let Some(next) = (passages < HANDFUL).then(|| found.next()).flatten() {
                passages += if let (_, Found::Matched(_, cuts)) = &next { cuts.len() } else { 1 };
                handful.push(next);
            }
            (!handful.is_empty()).then_some(handful)
        });
        ahead::for_each(handfuls, sources.len() > 1, |handful| {
            handful.into_iter().try_for_each(|(path, found)| {
                step();
                self.source(path.as_str(), found)
            })
        })
    }

    fn source(&mut self, path: &str, found: Found) -> Result<()> {
        let db = &self.tables.db;
        if !self.is_first {
            self.forget("SELECT id FROM entries WHERE path = ?", path)?;
            db.run("DELETE FROM unread WHERE path = ?", [path])?;
        }
        match found {
            Found::Ended => Ok(()),
            Found::Unmatched(stamp) => {
                db.run("INSERT INTO unread VALUES (?, ?)", params![path, stamp]).map(drop)
            }
            Found::Matched(sha256, cuts) => cuts.into_iter().try_for_each(|(cut, key, words)| {
                let Cut { lines, heading, .. } = cut;
                let insert = "INSERT INTO entries VALUES (NULL, NULL, NULL, 1, ?, ?, ?, ?, ?, ?)";
                let row = params![path, sha256, lines.start(), lines.end(), heading, key];
                self.list(db.insert(insert, row)?, &words)
            }),
        }
    }

    pub fn records(
        &mut self,
        upstream: &Upstream<'_>,
        ids: &[RecordId],
        step: &mut dyn FnMut(),
    ) -> Result<()> {
        let (db, recent) = (&self.tables.db, Recent::of(upstream.index));
        let ledger = upstream.ledger.over(&recent);
        for id in ids {
            step();
            if !self.is_first {
                self.forget("SELECT id FROM entries WHERE record = ?", id.as_str())?;
            }
            let Some(story) = ledger.story(id)? else { continue };
            let (said, status) = (said(&story.current), story.current.json["status"].text());
            let insert = "INSERT INTO entries (record, status, stands, key) VALUES (?, ?, ?, ?)";
            let row = params![id.as_str(), status, story.state.stands(), key_of(&said)];
            let entry = db.insert(insert, row)?;
            self.list(entry, &(words::spaced(&said) + &words::whole(id.as_str())))?;
            for citation in &story.citations {
                let Followed::To(now) = ledger.follow(citation)? else { continue };
                let (start, end) = now.lines.map(|lines| (lines.start(), lines.end())).unzip();
                let row = params![entry, now.path.as_str(), start, end];
                db.run("INSERT INTO citations VALUES (?, ?, ?, ?)", row)?;
            }
        }
        Ok(())
    }

    fn list(&mut self, entry: i64, words: &str) -> Result<()> {
        self.batch.add(entry, words);
        match self.batch.is_full() {
            true => self.tables.post(std::mem::take(&mut self.batch)),
            false => Ok(()),
        }
    }

    fn forget(&self, select: &str, name: &str) -> Result<()> {
        let entries = self.tables.db.column(select, [name])?;
        entries.into_iter().try_for_each(|entry| self.tables.delete(entry))
    }
}

fn read(root: &Root, path: &ArchivePath, revision: Option<Digest>) -> Found {
    let Some(sha256) = revision else { return Found::Ended };
    let now = SystemTime::now();
    let stamp = root.join(path).metadata().ok().and_then(|found| Stamp::settled(&found, now));
    let Some(reading) = Reading::of(root, path).ok().filter(|reading| reading.digest == sha256)
    else {
        return Found::Unmatched(stamp);
    };
    let with_words = passages::of(path, &reading).into_iter().enumerate().map(|(at, cut)| {
        // The first passage stands for the file, when its name is asked for.
        let name = if at == 0 { words::spaced(path.as_str()) } else { String::new() };
        let (key, words) = (key_of(&cut.text), words::spaced(&cut.text) + &name);
        (cut, key, words)
    });
    Found::Matched(sha256, with_words.collect())
}
