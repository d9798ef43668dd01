//! The missing sources that went the same way, as they do when a folder is renamed.

use super::{Drift, Snapshot};
use crate::integrity::SourceState;
use crate::store::{ArchivePath, Result};

/// How many of its missing neighbours are looked for, when a source's own bytes are nowhere.
const NEIGHBOURS: usize = 3;

impl Snapshot<'_> {
    /// The old and the new path of a missing source, and of each that went along. It is empty if
    /// nothing shows where this one went. A file at a new path may have other bytes by now.
    pub fn moved_together(&self, drift: &Drift) -> Result<Vec<(ArchivePath, ArchivePath)>> {
        if drift.state != SourceState::Missing {
            return Ok(Vec::new());
        }
        let mut found = drift.moved.clone();
        let neighbours = self.missing_within(drift.path.folder())?;
        for neighbour in neighbours.iter().filter(|path| **path != drift.path).take(NEIGHBOURS) {
            if found.is_none() {
                found = self.drift(neighbour)?.moved;
            }
        }
        let Some((from, to)) = found else { return Ok(Vec::new()) };
        let (old, new) = differing_starts(from.as_str(), to.as_str());
        let mut pairs = Vec::new();
        for path in self.missing_within(old)? {
            if let Some(there) = counterpart(&path, old, new)
                && self.root.join(&there).is_file()
                && self.ledger.source(&there)?.revision().is_none()
            {
                pairs.push((path, there));
            }
        }
        let includes_this = pairs.iter().any(|(path, _)| *path == drift.path);
        Ok(if includes_this { pairs } else { Vec::new() })
    }

    fn missing_within(&self, folder: &str) -> Result<Vec<ArchivePath>> {
        let paths = self.index.sources(folder)?.into_iter().map(|source| source.path);
        Ok(paths.filter(|path| !self.root.join(path).exists()).collect())
    }
}

/// Where a path that starts with `old` is, if that start has become `new`.
pub(super) fn counterpart(path: &ArchivePath, old: &str, new: &str) -> Option<ArchivePath> {
    let rest = path.as_str().strip_prefix(old)?.trim_start_matches('/');
    format!("{new}/{rest}").trim_matches('/').parse().ok()
}

/// Two paths, less the names with which both end.
pub(super) fn differing_starts<'a>(mut old: &'a str, mut new: &'a str) -> (&'a str, &'a str) {
    let split = |path: &'a str| path.rsplit_once('/').unwrap_or(("", path));
    while !old.is_empty() && split(old).1 == split(new).1 {
        (old, new) = (split(old).0, split(new).0);
    }
    (old, new)
}
