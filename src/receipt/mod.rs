//! Runs, their receipts and verdicts.
//!
//! A receipt holds only what was observed; the verdict is computed from it each time. Whether a
//! receipt really came from [`run`], rather than from a keyboard, is for the caller to establish.

mod check;
mod command;
mod metric;
mod rerun;
mod run;
mod scratch;
mod verdict;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::store::{ArchivePath, Digest};

pub use check::Check;
pub use command::{Stop, command_line};
pub use metric::may_hold_metrics;
pub use rerun::{Rerun, rerun};
pub use run::run;
pub use verdict::{Checked, Judgement, Verdict, verdict};

/// What was run, on what, and what came of it: a record's `payload.receipt`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    /// The program, then its arguments.
    pub argv: Vec<String>,
    /// The working folder. `None` is the archive's root.
    pub folder: Option<ArchivePath>,
    /// Where the archive lay, kept only if an argument spells it out, so that a clone can rerun.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub archive: Option<String>,
    /// `None` outside a repository, and before its first commit.
    pub git: Option<Git>,
    pub exit_code: i32,
    pub started_at: Timestamp,
    pub ended_at: Timestamp,
    pub inputs: Vec<Input>,
    pub outputs: Vec<Output>,
}

/// The repository as the command found it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Git {
    pub commit: String,
    /// A file differed from the commit, other than the outputs and the archive's own files.
    pub dirty: bool,
}

/// A file as it was when the command started.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    pub path: ArchivePath,
    pub sha256: Digest,
}

/// A file as it was when the command ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Output {
    pub path: ArchivePath,
    /// `None` if no readable file was there.
    pub sha256: Option<Digest>,
    /// It appeared or was modified while the command ran.
    pub written: bool,
}

#[cfg(test)]
#[cfg(unix)]
mod tests;
