//! For each stem, the entries that have it: the bytes.
//!
//! A run lists postings by rising entry, each as three numbers: the step from the last entry, the
//! count and the length. Every number is LEB128.
//!
//! Any bytes read as something, so damage can lose a match but never panic.

use std::collections::BTreeMap;

/// A block ends with the first run that takes it past this many bytes.
const BLOCK: usize = 1800;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Posting {
    pub entry: i64,
    /// How often the entry has the stem.
    pub count: u32,
    /// How many words the entry has.
    pub length: u32,
}

/// All the postings of one stem: a run from each segment that has it, oldest first.
pub(super) struct List(pub Vec<Vec<u8>>);

impl List {
    pub fn len(&self) -> usize {
        let numbers = |run: &[u8]| run.iter().filter(|byte| **byte < 0x80).count();
        self.0.iter().map(|run| numbers(run) / 3).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = Posting> {
        self.0.iter().flat_map(|run| postings(run))
    }
}

/// Some stems in order, each followed by its run, and both led by their lengths.
pub(super) struct Block(pub Vec<u8>);

impl Block {
    /// `runs` come in the order of their stems, each with its postings by rising entry.
    pub fn pack<'a>(
        runs: impl IntoIterator<Item = (&'a [u8], impl IntoIterator<Item = Posting>)>,
    ) -> Vec<Self> {
        let (mut blocks, mut bytes, mut run) = (Vec::new(), Vec::new(), Vec::new());
        for (stem, postings) in runs {
            let mut last = 0;
            for Posting { entry, count, length } in postings {
                let step = entry.abs_diff(std::mem::replace(&mut last, entry));
                [step, count.into(), length.into()]
                    .into_iter()
                    .for_each(|number| put(&mut run, number));
            }
            for part in [stem, &run] {
                put(&mut bytes, part.len() as u64);
                bytes.extend_from_slice(part);
            }
            run.clear();
            if bytes.len() >= BLOCK {
                blocks.push(Self(bytes.split_off(0)));
            }
        }
        blocks.extend((!bytes.is_empty()).then_some(Self(bytes)));
        blocks
    }

    /// The blocks of several segments, oldest first, as those of one.
    pub fn merge(blocks: &[Self]) -> Vec<Self> {
        let mut merged: BTreeMap<&[u8], Vec<Posting>> = BTreeMap::new();
        for (stem, run) in blocks.iter().flat_map(Self::runs) {
            merged.entry(stem).or_default().extend(postings(run));
        }
        Self::pack(merged)
    }

    pub fn runs(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        let mut rest = &self.0[..];
        let mut part = move || {
            let length = usize::try_from(take(&mut rest)?).ok()?;
            rest.split_off(..length)
        };
        std::iter::from_fn(move || part().zip(part()))
    }
}

fn postings(mut run: &[u8]) -> impl Iterator<Item = Posting> {
    let mut entry = 0_i64;
    std::iter::from_fn(move || {
        entry = entry.checked_add_unsigned(take(&mut run)?)?;
        Some(Posting { entry, count: take(&mut run)? as u32, length: take(&mut run)? as u32 })
    })
}

fn put(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn take(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..u64::BITS).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damaged_bytes_read_as_rising_entries_and_can_be_merged() {
        let mut rng = fastrand::Rng::with_seed(4);
        for _ in 0..2000 {
            let mut byte = || if rng.bool() { rng.u8(..8) } else { rng.u8(..) | rng.u8(..) };
            let blocks = [(); 2].map(|()| Block((0..40).map(|_| byte()).collect()));
            assert!(postings(&blocks[0].0).is_sorted_by_key(|posting| posting.entry));
            let merged = Block::merge(&blocks);
            assert!(merged.iter().flat_map(Block::runs).is_sorted_by_key(|(stem, _)| stem));
        }
    }
}
