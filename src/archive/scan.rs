//! Checking sources, with what the index remembers of them.

use super::{Archive, Progress, Settings};
use crate::integrity::{Scan, SourceState, Watched};
use crate::store::Result;

/// From this many sources to read, listing the kept copies costs less than looking for each.
const MANY: usize = 1000;

impl Archive {
    /// Checks the sources at or below each of `folders`, reading only those whose stamp has changed.
    pub fn scan(
        &mut self,
        folders: &[&str],
        progress: Progress<'_>,
    ) -> Result<Vec<(Watched, SourceState)>> {
        let sources = self.read(|snapshot| {
            let [first, others @ ..] = folders else { return Ok(Vec::new()) };
            let mut sources = snapshot.index.sources(first)?;
            for folder in others {
                sources.append(&mut snapshot.index.sources(folder)?);
            }
            Ok(sources)
        })?;
        let (root, index) = (&self.root, self.index()?);
        let kept = index.is_on_disk().then(|| {
            let kept = Settings::load(root).unwrap_or_default().kept(root);
            let unseen = sources.iter().filter(|source| source.seen.is_none()).count();
            if unseen >= MANY { kept.listed() } else { kept }
        });
        let probes = Scan { root, kept: kept.as_ref(), progress }.run(&sources);
        let fresh = sources.iter().zip(&probes).filter(|(source, probe)| source.seen != probe.seen);
        index.remember(fresh.map(|(source, probe)| (&source.path, probe.seen)));
        Ok(sources.into_iter().zip(probes.into_iter().map(|probe| probe.state)).collect())
    }
}
