//! Finding where a missing source went.

use super::Snapshot;
use crate::integrity::{Reading, Watched, walk};
use crate::store::{ArchivePath, Digest, Result};

impl Snapshot<'_> {
    /// Looks for the bytes of a missing source under another name.
    pub(super) fn find_move(
        &self,
        path: &ArchivePath,
        sha256: Digest,
        old: Option<&[u8]>,
    ) -> Result<Option<(ArchivePath, ArchivePath)>> {
        /// How much is hashed in the search, when the size to look for is not known.
        const BUDGET: u64 = 1 << 30;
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
