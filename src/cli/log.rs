//! `log`: the records, as a list.

use serde_json::value::to_raw_value;

use super::progress;
use super::ui::{Outcome, Ui};
use crate::archive::{Archive, Entry};
use crate::evidence::{Assessor, Evidence};
use crate::index::Row;
use crate::integrity::SourceState;
use crate::ledger::{Role, schema};
use crate::present::{self, Doc, Tone};
use crate::store::ArchivePath;
use crate::store::text::nearest;

/// A longer id pushes only its own row out of line.
const ID_WIDTH: usize = 36;

#[derive(clap::Args)]
pub struct Log {
    /// Only standing records whose evidence is in doubt
    #[arg(long)]
    in_doubt: bool,
    /// Only records of this kind
    #[arg(long)]
    kind: Option<String>,
    /// Only the newest N
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Show approvals too, as --json always does
    #[arg(long)]
    all: bool,
}

impl Log {
    pub fn run(self, ui: &Ui, archive: &mut Archive) -> Outcome {
        let sources = progress::during("hashing", |bar| archive.scan(&[""], bar))?;
        let state = |path: &ArchivePath, sha256| {
            let at = sources.binary_search_by(|(source, _)| source.path.cmp(path));
            let found = at.ok().map(|at| &sources[at]).filter(|(it, _)| it.sha256 == sha256);
            found.map_or(SourceState::Unchecked, |(_, state)| state.clone())
        };
        // Each entry is turned into text at once, since all of them together can be very large.
        let (mut json, mut doc) = progress::during("reading", |_| {
            archive.read(|snapshot| {
                let assessor = Assessor::new(&snapshot.ledger, &state);
                let mut rows = snapshot.index.rows()?;
                rows.retain(|row| self.admits(row, ui.json));
                let width = rows.iter().map(|row| row.id.as_str().len().min(ID_WIDTH)).max();
                let (mut json, mut doc, mut listed) = (Vec::new(), Doc::default(), 0);
                for row in rows.iter().rev() {
                    if Some(listed) == self.limit {
                        break;
                    }
                    let Some(story) = snapshot.ledger.story(&row.id)? else { continue };
                    let entry = snapshot.entry(story, &assessor)?;
                    if self.in_doubt && !is_doubted(&entry) {
                        continue;
                    }
                    match ui.json {
                        true => json.extend(to_raw_value(&entry)),
                        false => present::record::row(&mut doc, &entry, width.unwrap_or_default()),
                    }
                    listed += 1;
                }
                Ok((json, doc))
            })
        })?;
        json.reverse();
        doc.lines.reverse();
        ui.reply(&json, || if doc.lines.is_empty() { Doc::of(Tone::Dim, self.none()) } else { doc })
    }

    fn admits(&self, row: &Row, is_json: bool) -> bool {
        match &self.kind {
            Some(kind) => row.kind.eq_ignore_ascii_case(kind),
            None => self.all || is_json || row.role != Role::Approval,
        }
    }

    /// What to say of an empty list.
    fn none(&self) -> String {
        let slip = self.kind.as_deref().and_then(|kind| {
            nearest(kind, schema::KINDS).filter(|near| !near.eq_ignore_ascii_case(kind))
        });
        match slip {
            Some(near) => format!("No record is of that kind. Did you mean {near}?"),
            None if self.in_doubt || self.kind.is_some() || self.limit == Some(0) => {
                "No such records.".to_owned()
            }
            None => "No records yet. `custody record` writes one, and `custody approve` commits a draft.".to_owned(),
        }
    }
}

fn is_doubted(entry: &Entry) -> bool {
    entry.evidence == Evidence::InDoubt
        && entry.state.stands()
        && entry.story.record.role() == Role::Statement
}
