//! Finding where a missing source went.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::Snapshot;
use super::siblings::{counterpart, differing_starts};
use crate::integrity::{Reading, Watched, walk};
use crate::store::{ArchivePath, Digest, Result};

/// How many bytes are hashed in a search, when the size to look for is not known.
pub(super) const BUDGET: u64 = 1 << 30;

/// What opening a file is reckoned to cost, in bytes hashed.
const OPENING: u64 = 32 << 10;

impl Snapshot<'_> {
    /// The new paths of missing sources, as far as one walk and `budget` bytes of hashing show
    /// them. A file that went along with others may have other bytes by now.
    pub fn whereabouts(
        &self,
        missing: &[(ArchivePath, Digest)],
        mut budget: u64,
    ) -> Result<BTreeMap<ArchivePath, ArchivePath>> {
        let mut moves = BTreeMap::new();
        if missing.is_empty() {
            return Ok(moves);
        }
        let mut strays = BTreeSet::from_iter(walk::walk(self.root, "").files);
        self.index.sources("")?.iter().for_each(|source| _ = strays.remove(&source.path));
        let names: HashSet<&str> = missing.iter().map(|(path, _)| path.name()).collect();
        let mut candidates = Vec::from_iter(&strays);
        candidates.sort_by_key(|file| !names.contains(file.name()));
        let mut taken = HashSet::new();
        for file in candidates {
            if moves.len() == missing.len() {
                break;
            }
            let cost = OPENING + self.root.join(file).metadata().map_or(0, |found| found.len());
            if cost > budget || taken.contains(file) {
                continue;
            }
            budget -= cost;
            let Ok(reading) = Reading::up_to(self.root, file, 0) else { continue };
            let same = missing
                .iter()
                .filter(|(path, sha256)| *sha256 == reading.digest && !moves.contains_key(path));
            let Some((from, _)) = same.min_by_key(|(path, _)| path.name() != file.name()) else {
                continue;
            };
            let (old, new) = differing_starts(from.as_str(), file.as_str());
            for (path, _) in missing.iter().filter(|(path, _)| path.is_within(old)) {
                if let Some(there) = counterpart(path, old, new).filter(|it| strays.contains(it)) {
                    taken.insert(there.clone());
                    moves.entry(path.clone()).or_insert(there);
                }
            }
        }
        Ok(moves)
    }

    /// Looks for the bytes of a missing source under another name.
    pub(super) fn find_move(
        &self,
        path: &ArchivePath,
        sha256: Digest,
        old: Option<&[u8]>,
    ) -> Result<Option<(ArchivePath, ArchivePath)>> {
        let mut files = walk::walk(self.root, "").files;
        files
            .sort_by_key(|file| (file.name() != path.name(), file.extension() != path.extension()));
        let mut spent = 0;
        for file in files {
            let size = self.root.join(&file).metadata().map_or(0, |found| found.len());
            let plausible = old
                .map_or(file.name() == path.name() || spent + size <= BUDGET, |old| {
                    old.len() as u64 == size
                });
            if !plausible || self.ledger.source(&file)?.revision().is_some() {
                continue;
            }
            spent += size;
            if Reading::up_to(self.root, &file, 0).is_ok_and(|reading| reading.digest == sha256) {
                return self.widest_move(path, file).map(Some);
            }
        }
        Ok(None)
    }

    /// The move of the highest folder that is gone, if all its sources went along.
    fn widest_move(
        &self,
        from: &ArchivePath,
        to: ArchivePath,
    ) -> Result<(ArchivePath, ArchivePath)> {
        let mut best = (from.clone(), to);
        while best.0.name() == best.1.name() {
            let (Ok(old), Ok(new)) =
                (best.0.folder().parse::<ArchivePath>(), best.1.folder().parse())
            else {
                break;
            };
            let sources = self.index.sources(old.as_str())?;
            let arrived = |source: &Watched| {
                let there = source.path.rebased(&old, &new);
                there.is_some_and(|there| {
                    Reading::up_to(self.root, &there, 0).is_ok_and(|r| r.digest == source.sha256)
                })
            };
            if self.root.join(&old).exists() || !sources.iter().all(arrived) {
                break;
            }
            best = (old, new);
        }
        Ok(best)
    }
}
