//! Ranking entries by BM25.

use std::collections::{BinaryHeap, HashMap};

use rusqlite::params;

use super::Tables;
use super::postings::{List, Posting};
use super::words::{Terms, parts_of_id};
use crate::store::Result;

/// How soon a word's repeats stop counting, and how much an entry's length counts against it.
const K1: f64 = 1.2;
const B: f64 = 0.75;

/// Once the rarer words have brought in this many entries, the others only add to their scores.
const CANDIDATES: usize = 5000;

/// Up to this many postings of a word are checked for deleted entries, so that the revisions of one
/// file do not make a rare word common.
const RARE: usize = 200;

/// Which entries are ranked.
#[derive(Debug, Clone, Copy)]
pub enum Among<'a> {
    All,
    Records,
    /// The records that have this status, and the passages of the sources that they cite.
    Status(&'a str),
}

/// An entry and its score. Higher is better.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ranked {
    pub entry: i64,
    pub score: f64,
}

impl Ranked {
    /// Best first, and among equals the newest.
    pub fn in_order(scores: HashMap<i64, f64>) -> Vec<Self> {
        let mut all: Vec<_> =
            scores.into_iter().map(|(entry, score)| Self { entry, score }).collect();
        all.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(b.entry.cmp(&a.entry)));
        all
    }
}

/// All entries together.
struct Corpus {
    entries: f64,
    mean_length: f64,
}

impl Corpus {
    /// Scores by entry, for `lists` that come rarest first.
    fn scores(&self, lists: &[(usize, List)], candidates: usize) -> Vec<Ranked> {
        lists.iter().fold(Vec::new(), |scores, (length, list)| {
            let having = (*length as f64).min(self.entries);
            let rarity = ((self.entries - having + 0.5) / (having + 0.5)).ln_1p();
            let score = |posting: Posting| {
                let (count, length) = (f64::from(posting.count), f64::from(posting.length));
                rarity * count * (K1 + 1.0)
                    / (count + K1 * (1.0 - B + B * length / self.mean_length))
            };
            let admits = scores.len() < candidates;
            let mut sums = Vec::with_capacity(scores.len() + if admits { *length } else { 0 });
            let mut known = scores.into_iter().peekable();
            for posting @ Posting { entry, .. } in list.iter() {
                while let Some(earlier) = known.next_if(|known| known.entry < entry) {
                    sums.push(earlier);
                }
                let before = known.next_if(|known| known.entry == entry).map(|known| known.score);
                if let Some(before) = before.or(admits.then_some(0.0)) {
                    sums.push(Ranked { entry, score: before + score(posting) });
                }
            }
            sums.extend(known);
            sums
        })
    }
}

impl Tables {
    /// The best `wanted` of the entries that have any of the terms. Among equals, the newest.
    pub fn by_words(&self, terms: &Terms, among: Among<'_>, wanted: usize) -> Result<Vec<Ranked>> {
        let (listed, deleted, words): (f64, f64, f64) =
            self.db.one("SELECT listed, deleted, words FROM meta", [], |row| row.try_into())?;
        let corpus = Corpus {
            entries: (listed - deleted).max(1.0),
            mean_length: words.max(1.0) / listed.max(1.0),
        };
        let lists = self.lists(terms, deleted > 0.0)?;
        let scores = corpus.scores(&lists, CANDIDATES);
        let may_lack = scores.len() >= CANDIDATES;
        let best = self.best(scores, among, wanted)?;
        match may_lack && best.len() < wanted {
            true => self.best(corpus.scores(&lists, usize::MAX), among, wanted),
            false => Ok(best),
        }
    }

    /// The postings of the terms that some entry has, each with how many do, the rarest first.
    fn lists(&self, terms: &Terms, any_deleted: bool) -> Result<Vec<(usize, List)>> {
        let mut found = Vec::new();
        for term in &terms.0 {
            let list = self.postings(term)?;
            let mut having = list.len();
            if any_deleted && having <= RARE {
                for Posting { entry, .. } in list.iter() {
                    having -= usize::from(!self.admits(Among::All, entry)?);
                }
            }
            found.extend((having > 0).then_some((term, having, list)));
        }
        // Where an id is found whole, its parts would only bring in other ids.
        let parts: Vec<String> = found.iter().flat_map(|(term, ..)| parts_of_id(term)).collect();
        found.retain(|(term, ..)| !parts.contains(term));
        found.sort_by_key(|(_, having, _)| *having);
        Ok(found.into_iter().map(|(_, having, list)| (having, list)).collect())
    }

    fn best(&self, scores: Vec<Ranked>, among: Among<'_>, wanted: usize) -> Result<Vec<Ranked>> {
        // No score is negative, and such numbers sort as their bits do.
        let mut heap: BinaryHeap<_> =
            scores.into_iter().map(|it| (it.score.to_bits(), it.entry)).collect();
        let mut best = Vec::new();
        while let Some((score, entry)) = heap.pop().filter(|_| best.len() < wanted) {
            best.extend(
                self.admits(among, entry)?
                    .then_some(Ranked { entry, score: f64::from_bits(score) }),
            );
        }
        Ok(best)
    }

    /// Whether an entry still exists, and is among those asked for.
    fn admits(&self, among: Among<'_>, entry: i64) -> Result<bool> {
        let (only_records, status) = match among {
            Among::All => (false, None),
            Among::Records => (true, None),
            Among::Status(status) => (false, Some(status)),
        };
        let select = "SELECT EXISTS (
            SELECT * FROM entries e WHERE id = ?1 AND (record NOT NULL OR NOT ?2)
            AND (?3 ISNULL OR status = ?3 OR EXISTS (
                SELECT * FROM citations c JOIN entries r ON r.id = c.entry
                WHERE c.path = e.path AND r.status = ?3
            ))
        )";
        self.db.value(select, params![entry, only_records, status])
    }

    /// The newest standing records, newest first.
    pub fn newest(&self, most: usize) -> Result<Vec<Ranked>> {
        let select =
            "SELECT id FROM entries WHERE +record NOT NULL AND stands ORDER BY id DESC LIMIT ?";
        self.db.all(select, [most], |row| Ok(Ranked { entry: row.get(0)?, score: 0.0 }))
    }
}

#[cfg(test)]
mod tests {
    use super::super::batch::Batch;
    use super::*;

    fn tables(entries: &[(&str, &str)]) -> Tables {
        let (tables, mut batch) = (Tables::in_memory().unwrap(), Batch::default());
        let fill = || {
            for (number, (status, text)) in entries.iter().enumerate() {
                let insert =
                    "INSERT INTO entries (record, status, stands, key) VALUES (?, ?, 1, 0)";
                batch.add(tables.db.insert(insert, params![number, status])?, text, "");
            }
            tables.post(batch.segment())
        };
        tables.write(fill).unwrap();
        tables
    }

    #[test]
    fn the_score_is_bm25() {
        let tables = tables(&[("", "bob bob rod"), ("", "rod"), ("", "clamp steel")]);
        let ranked = tables.by_words(&Terms::of("bobs rod"), Among::All, 9).unwrap();
        // ln(8/3) × 4.4/3.65 + ln(1.6) × 2.2/2.65, and ln(1.6) × 2.2/1.75.
        let found: Vec<_> =
            ranked.iter().map(|it| format!("{} {:.4}", it.entry, it.score)).collect();
        assert_eq!(found, ["1 1.5726", "2 0.5909"]);
    }

    #[test]
    fn deleted_entries_make_no_word_common() {
        let tables = tables(&[("", "bob"), ("", "bob"), ("", "bob"), ("", "rod"), ("", "rod")]);
        tables.write(|| tables.delete(1).and(tables.delete(2))).unwrap();
        assert_eq!(tables.by_words(&Terms::of("rod bob"), Among::All, 1).unwrap()[0].entry, 3);
    }

    #[test]
    fn an_old_entry_with_only_common_words_is_found_and_a_deleted_one_is_not() {
        let mut entries = vec![("", "rod rod"), ("stopped", "bob"), ("", "rod rod rod")];
        entries.extend([("", "rod bob clamp"); CANDIDATES + 1]);
        entries.extend([("", "bob"); 9]);
        let tables = tables(&entries);
        tables.write(|| tables.delete(3)).unwrap();
        let best = |query, among| tables.by_words(&Terms::of(query), among, 1).unwrap()[0].entry;
        assert_eq!(best("rod", Among::All), 1);
        assert_eq!(best("clamp bob", Among::Status("stopped")), 2);
    }
}
