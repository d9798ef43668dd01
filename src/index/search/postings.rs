//! For each stem, the entries that have it.
//!
//! SQLite's own full-text index stems and files each word on the one thread that writes, and scores
//! an entry far more slowly than it finds one. Here another thread files the words, and a posting
//! holds all that its score needs.

use rusqlite::params;

use super::Tables;
use super::batch::Batch;
use super::words::stem;
use crate::store::Result;

/// In bytes. A longer run would not fit in its page, and be copied whenever a search passes it.
const RUN: usize = 800;

/// In words. A smaller batch goes on with the last segment, and with its runs.
const LARGE: usize = 50_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Posting {
    pub entry: i64,
    /// How often the entry has the stem.
    pub count: u32,
    /// How many words the entry has.
    pub length: u32,
}

/// Postings by rising entry. Each is three LEB128 numbers, the first being the step from the last.
#[derive(Debug, Default)]
pub(super) struct Run {
    bytes: Vec<u8>,
    last: i64,
}

impl Run {
    pub fn push(&mut self, Posting { entry, count, length }: Posting) {
        let step = entry.abs_diff(std::mem::replace(&mut self.last, entry));
        for mut number in [step, count.into(), length.into()] {
            while number >= 0x80 {
                self.bytes.push(number as u8 | 0x80);
                number >>= 7;
            }
            self.bytes.push(number as u8);
        }
    }
}

/// Any bytes read as some postings. An entry that they name wrongly is not found, or not a match.
fn decode(run: &[u8]) -> impl Iterator<Item = Posting> {
    let (mut bytes, mut entry) = (run.iter(), 0_i64);
    let mut number = move || {
        let (mut number, mut shift) = (0_u64, 0);
        loop {
            let byte = *bytes.next()?;
            number |= u64::from(byte & 0x7f).checked_shl(shift)?;
            if byte < 0x80 {
                return Some(number);
            }
            shift += 7;
        }
    };
    std::iter::from_fn(move || {
        entry = entry.checked_add_unsigned(number()?)?;
        Some(Posting { entry, count: number()? as u32, length: number()? as u32 })
    })
}

/// All the postings of one stem.
pub(super) struct List(Vec<Vec<u8>>);

impl List {
    pub fn len(&self) -> usize {
        let numbers = |run: &Vec<u8>| run.iter().filter(|byte| **byte < 0x80).count();
        self.0.iter().map(|run| numbers(run) / 3).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = Posting> {
        self.0.iter().flat_map(|run| decode(run))
    }
}

impl Tables {
    pub(super) fn postings(&self, word: &str) -> Result<List> {
        let select = "SELECT run FROM postings WHERE segment = ? AND stem = ? ORDER BY first";
        let (stem, mut runs) = (stem(word), Vec::new());
        for segment in 0..=self.last_segment()? {
            runs.append(&mut self.db.column(select, params![segment, stem])?);
        }
        Ok(List(runs))
    }

    fn last_segment(&self) -> Result<u16> {
        self.db.value("SELECT ifnull(max(segment), 0) FROM postings", [])
    }

    pub(super) fn post(&self, batch: &Batch) -> Result<()> {
        let is_large = batch.length >= LARGE;
        let segment = self.last_segment()?.saturating_add(is_large.into());
        let newest = "SELECT run FROM postings WHERE segment = ? AND stem = ?
                      ORDER BY first DESC LIMIT 1";
        for (stem, run) in batch.runs() {
            let open: Option<Vec<u8>> = match is_large {
                true => None,
                false => self.db.column(newest, params![segment, stem])?.pop(),
            };
            let open = open.filter(|run| run.len() < RUN).unwrap_or_default();
            let mut postings = decode(&open).chain(decode(&run.bytes)).peekable();
            while let Some(&Posting { entry: first, .. }) = postings.peek() {
                let mut run = Run { bytes: Vec::with_capacity(RUN + 20), last: 0 };
                while let Some(next) = postings.next_if(|_| run.bytes.len() < RUN) {
                    run.push(next);
                }
                let row = params![segment, stem, first, run.bytes];
                self.db.run("REPLACE INTO postings VALUES (?, ?, ?, ?)", row)?;
            }
        }
        let update = "UPDATE meta SET listed = listed + ?, words = words + ?";
        self.db.run(update, [batch.entries, batch.length]).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_of_any_size_list_each_entry_once_and_in_order() {
        let (tables, mut rng) = (Tables::in_memory().unwrap(), fastrand::Rng::with_seed(4));
        let (mut entry, mut expected) = (0, Vec::new());
        for size in [1, 1, 300, 2, 1500, 1, 700, 3] {
            let mut batch = Batch::default();
            for _ in 0..size {
                entry += 1 << rng.u32(..34);
                let (count, others) = (rng.u32(..3), rng.u32(..200));
                let words = "swings ".repeat(count as usize) + &"bob ".repeat(others as usize);
                batch.add(entry, &words, "");
                expected.extend((count > 0).then_some(Posting {
                    entry,
                    count,
                    length: count + others,
                }));
            }
            tables.write(|| tables.post(&batch)).unwrap();
            let list = tables.postings("swinging").unwrap();
            assert_eq!(
                (list.len(), Vec::from_iter(list.iter())),
                (expected.len(), expected.clone())
            );
        }
        assert!(tables.postings("swing").unwrap().0.len() < 25, "small batches share a run");
    }

    #[test]
    fn damaged_bytes_read_as_rising_entries() {
        let mut rng = fastrand::Rng::with_seed(4);
        for _ in 0..2000 {
            let bytes: Vec<u8> = (0..rng.usize(..40)).map(|_| rng.u8(..) | rng.u8(..)).collect();
            assert!(decode(&bytes).is_sorted_by_key(|posting| posting.entry));
        }
    }
}
