//! A citation as someone types it, with no digest yet.

use std::fmt::{self, Display};

use crate::evidence::Shelf;
use crate::ledger::{Citation, Followed, Ledger, Registration, Standing};
use crate::store::{ArchivePath, Error, LineRange, Result, secrets, text};

/// Lines of a file as it is now, or all of it.
#[derive(Debug, Clone, PartialEq)]
pub struct Cite {
    pub path: ArchivePath,
    pub lines: Option<LineRange>,
}

impl Display for Cite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path)?;
        self.lines.map_or(Ok(()), |lines| write!(f, ":{lines}"))
    }
}

impl Cite {
    /// The lines of a citation at its source's path today, unless that is no longer a source.
    pub fn carried(citation: &Citation, ledger: &Ledger<'_>) -> Result<Option<Self>> {
        Ok(match ledger.follow(citation)? {
            Followed::To(Citation { path, lines, .. }) => Some(Self { path, lines }),
            Followed::Changed(path) => Some(Self { path, lines: citation.lines }),
            _ => None,
        })
    }

    /// Reads `PATH`, `PATH:4` or `PATH:4-5`.
    pub fn parse(typed: &str, locate: impl Fn(&str) -> Result<ArchivePath>) -> Result<Self> {
        let numeric = |lines: &str| lines.chars().all(|c| c.is_ascii_digit() || "-– ".contains(c));
        match typed.trim().rsplit_once(':').filter(|(_, lines)| numeric(lines)) {
            None => Ok(Self { path: locate(typed.trim())?, lines: None }),
            Some((path, lines)) => {
                let lines = lines
                    .parse()
                    .map_err(|cause| Error::usage(cause, "cite as PATH:4-5; lines start at 1"))?;
                Ok(Self { path: locate(path)?, lines: Some(lines) })
            }
        }
    }

    /// The citation of the registered revision, or of today's bytes with the registration that
    /// they need. Whether the file matches is for the door to say.
    pub fn resolve(
        &self,
        ledger: &Ledger<'_>,
        shelf: &Shelf<'_>,
    ) -> Result<(Citation, Option<Registration>)> {
        let path = self.path.clone();
        let source = ledger.source(&path)?;
        let registered = source.revision();
        if registered.is_none() && secrets::is_secret_path(&path) {
            return Err(Error::refused(
                "secret",
                format_args!("{path} looks like a secret"),
                "cite another file",
            ));
        }
        let reading = shelf.read(&path);
        let sha256 = match (registered, &reading) {
            (Some(registered), _) => registered,
            (None, Ok(reading)) => reading.digest,
            (None, Err(state)) => {
                let message = format!("cannot cite {path}: it is {state}");
                let hint = match source.standing {
                    Standing::Moved(to) => format!("it was moved to {to}"),
                    _ => "check the path; it is relative to the working folder".to_owned(),
                };
                return Err(Error::refused("evidence", message, hint));
            }
        };
        let all = || LineRange::new(1, text::lines(&reading.as_ref().ok()?.text()?).count() as u32);
        let registration = registered.is_none().then(|| Registration::new(path.clone(), sha256));
        Ok((Citation { path, sha256: Some(sha256), lines: self.lines.or_else(all) }, registration))
    }
}
