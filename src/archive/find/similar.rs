//! The records most like a draft, so that whoever approves it sees a repeat or a contradiction.

use crate::archive::{Snapshot, Twig};

use crate::index::search::words::Terms;
use crate::index::search::{Among, BUSY, Entry, Patience, Ranked, Tables, said};
use crate::ledger::{Record, Role, Story};
use crate::semantic;
use crate::store::{Result, text};

const SHOWN: usize = 3;

/// How many records are compared closely, of those that a ranking puts first.
const COMPARED: usize = 20;

/// How many changed records are taken in first. With more, nothing is shown until a search is.
const FEW: usize = 1000;

/// The least cosines, of their words and by the model, at which two records are alike.
const ALIKE_IN_WORDS: f32 = 0.4;
const ALIKE_IN_MEANING: f32 = 0.55;

impl Snapshot<'_> {
    /// It waits for no index to be built, and for no embedding but the record's own.
    pub(in crate::archive) fn most_like(&self, record: &Record) -> Result<Vec<Twig>> {
        if record.role() != Role::Statement {
            return Ok(Vec::new());
        }
        let found = self.with_tables(Patience::None, |tables| {
            match tables.catch_up_with_few(&self.upstream(), FEW)? {
                true => tables.frozen(|| self.alike(tables, record)),
                false => Ok(Vec::new()),
            }
        });
        let mut found = found.or_else(|e| if e.code == BUSY { Ok(Vec::new()) } else { Err(e) })?;
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut twigs: Vec<Twig> = Vec::new();
        for (_, story) in found {
            if twigs.len() < SHOWN && twigs.iter().all(|twig| twig.record_id != *story.id()) {
                let (record_id, summary) = (story.id().clone(), story.current.summary());
                twigs.push(Twig { depth: 0, record_id, summary, state: story.state });
            }
        }
        Ok(twigs)
    }

    fn alike(&self, tables: &Tables, record: &Record) -> Result<Vec<(f32, Story)>> {
        let (words, summary) = (said(record), Terms::of(&record.summary()));
        let ranked = tables.by_words(&Terms::of(&words), Among::Records, COMPARED)?;
        let mut alike = self.stories(tables, &ranked, COMPARED)?;
        for (score, story) in &mut alike {
            *score = summary.likeness(&Terms::of(&story.current.summary()));
        }
        alike.retain(|(score, _)| *score >= ALIKE_IN_WORDS);
        if semantic::is_installed(&self.env.model)
            && let Ok(embedder) = self.embedder()
        {
            for meaning in embedder.embed(&[&text::clip(&words, 2000)])? {
                let ranked = tables.by_meaning(&meaning, COMPARED * 5, ALIKE_IN_MEANING)?;
                alike.extend(self.stories(tables, &ranked, SHOWN)?);
            }
        }
        Ok(alike)
    }

    /// The first `most` records of a ranking, with their scores.
    pub(super) fn stories(
        &self,
        tables: &Tables,
        ranked: &[Ranked],
        most: usize,
    ) -> Result<Vec<(f32, Story)>> {
        let mut stories = Vec::new();
        for ranked in ranked {
            if stories.len() >= most {
                break;
            }
            if let Entry::Record(id) = tables.entry(ranked.entry)? {
                stories.extend(self.ledger.story(&id)?.map(|story| (ranked.score as f32, story)));
            }
        }
        Ok(stories)
    }
}
