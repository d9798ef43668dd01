//! For each stem, the entries that have it: the tables.
//!
//! SQLite's own full-text index stems and files each word on the one thread that writes, and scores
//! an entry far more slowly than it finds one. Here another thread files the words, and a posting
//! holds all that its score needs.
//!
//! Each write appends a segment. Small ones merge as the digits of a binary counter do, so there are
//! few of them, and a posting is rewritten only a few times.

use rusqlite::params;

use super::Tables;
use super::postings::{Block, List};
use super::words::stem;
use crate::store::Result;

/// No merge makes a segment of more bytes than this, which bounds the time of one.
const MERGED: usize = 512 << 10;

/// The postings of some new entries.
pub(super) struct Segment {
    pub blocks: Vec<Block>,
    pub entries: usize,
    pub words: usize,
}

impl Tables {
    pub(super) fn postings(&self, word: &str) -> Result<List> {
        let select = "SELECT (
                SELECT block FROM postings WHERE segment = segments.id AND stem <= ?
                ORDER BY stem DESC LIMIT 1
            ) FROM segments ORDER BY id";
        let stem = stem(word);
        let blocks = self.db.column::<Option<Vec<u8>>>(select, [stem.as_bytes()])?;
        let run = |block: Block| {
            block.runs().find(|(found, _)| *found == stem.as_bytes()).map(|(_, run)| run.to_vec())
        };
        Ok(List(blocks.into_iter().flatten().map(Block).filter_map(run).collect()))
    }

    pub(super) fn post(&self, Segment { blocks, entries, words }: Segment) -> Result<()> {
        let update = "UPDATE meta SET listed = listed + ?, words = words + ?";
        self.db.run(update, [entries, words])?;
        if blocks.is_empty() {
            return Ok(());
        }
        let blocks = match self.first_to_merge(size(&blocks))? {
            Some(first) => {
                Block::merge(&Vec::from_iter(self.take_from(first)?.into_iter().chain(blocks)))
            }
            None => blocks,
        };
        let segment = self.db.insert("INSERT INTO segments VALUES (NULL, ?)", [size(&blocks)])?;
        for block in &blocks {
            let first = block.runs().next().map(|(stem, _)| stem);
            self.db
                .run("INSERT INTO postings VALUES (?, ?, ?)", params![segment, first, block.0])?;
        }
        Ok(())
    }

    /// The oldest of the segments that a new one of this size takes in.
    fn first_to_merge(&self, mut size: usize) -> Result<Option<i64>> {
        let newest: Vec<(i64, usize)> =
            self.db.all("SELECT * FROM segments ORDER BY id DESC LIMIT 32", [], |row| {
                row.try_into()
            })?;
        let taken = newest.into_iter().take_while(|(_, older)| {
            let is_alike = *older <= size.saturating_mul(2);
            size = size.saturating_add(*older);
            is_alike && size <= MERGED
        });
        Ok(taken.last().map(|(id, _)| id))
    }

    /// Removes the segments from `first` on, and gives their blocks.
    fn take_from(&self, first: i64) -> Result<Vec<Block>> {
        let select = "SELECT block FROM postings WHERE segment >= ? ORDER BY segment, stem";
        let blocks = self.db.all(select, [first], |row| row.get(0).map(Block))?;
        self.db.run("DELETE FROM postings WHERE segment >= ?", [first])?;
        self.db.run("DELETE FROM segments WHERE id >= ?", [first]).map(|_| blocks)
    }
}

fn size(blocks: &[Block]) -> usize {
    blocks.iter().map(|block| block.0.len()).sum()
}

#[cfg(test)]
mod tests {
    use super::super::batch::Batch;
    use super::super::postings::Posting;
    use super::*;

    #[test]
    fn writes_of_any_size_list_each_entry_once_and_in_order_in_few_segments() {
        let (tables, mut rng) = (Tables::in_memory().unwrap(), fastrand::Rng::with_seed(4));
        let (mut entry, mut expected, mut batch) = (0, Vec::new(), Batch::default());
        for size in [1, 1, 300, 2, 1500, 1, 700].into_iter().chain([1; 100]) {
            for _ in 0..size {
                entry += 1 << rng.u32(..34);
                let (count, others) = (rng.u32(..3), rng.u32(..150));
                let words = "swings ".repeat(count as usize) + &"bob ".repeat(others as usize);
                batch.add(entry, &words, &format!("t{entry}"));
                let length = count + others + 1;
                expected.extend((count > 0).then_some(Posting { entry, count, length }));
            }
            tables.write(|| tables.post(batch.segment())).unwrap();
            let list = tables.postings("swinging").unwrap();
            assert_eq!((list.len(), &Vec::from_iter(list.iter())), (expected.len(), &expected));
        }
        for Posting { entry, .. } in expected {
            let list = tables.postings(&format!("t{entry}")).unwrap();
            assert_eq!(Vec::from_iter(list.iter().map(|it| it.entry)), [entry]);
        }
        assert_eq!(["a", "sw", "zz"].map(|word| tables.postings(word).unwrap().len()), [0; 3]);
        assert!(tables.db.value::<u8>("SELECT count(*) FROM segments", []).unwrap() < 10);
    }
}
