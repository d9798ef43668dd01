//! A path's registration, and its history of revisions.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::register::{self, Write};
use super::{
    Change, Fact, Ledger, Place, RecordId, Sealing, Story, Subject, Topic, compose, schema,
};
use crate::store::json::object;
use crate::store::{ArchivePath, Digest, Json, Problem, Result};

/// A line of `sources.jsonl`. The key names are those of a draft's `source_registrations`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Registration {
    pub path: ArchivePath,
    pub source_id: String,
    pub source_type: String,
    #[serde(rename = "source_sha256")]
    pub sha256: Digest,
}

impl Registration {
    /// The id comes from the path and the bytes alone, so two clones that register one file
    /// write the same line.
    pub fn new(path: ArchivePath, sha256: Digest) -> Self {
        let source_type = match path.extension().as_str() {
            "md" => "markdown".to_owned(),
            "txt" => "text".to_owned(),
            other if schema::is_name(other) => other.to_owned(),
            _ => "file".to_owned(),
        };
        let unique = Digest::of(format!("{sha256} {path}")).short();
        Self {
            source_id: format!("src_{}_{unique}", compose::slug(path.name())),
            source_type,
            path,
            sha256,
        }
    }

    pub fn to_line(&self) -> Json {
        object! {
            "legacy_import": false,
            "source_id": self.source_id.as_str(),
            "source_path": &self.path,
            "source_sha256": self.sha256,
            "source_type": self.source_type.as_str(),
        }
    }

    pub fn facts(line: &Json) -> Result<Vec<(Subject, Fact)>, String> {
        let registration = Self {
            path: schema::text(line, "source_path")?.to_owned().try_into()?,
            source_id: schema::text(line, "source_id")?.to_owned(),
            source_type: schema::text(line, "source_type")?.to_owned(),
            sha256: schema::text(line, "source_sha256")?.parse()?,
        };
        let id = Subject::new(Topic::SourceId, &registration.source_id);
        Ok(vec![
            (id, Fact::Mention(registration.path.as_str().into())),
            (
                Subject::source(&registration.path),
                Fact::Registration(Arc::new(registration), line.digest()),
            ),
        ])
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Standing {
    Unregistered,
    Registered(Digest),
    Moved(ArchivePath),
    Retired,
}

#[derive(Debug, Clone)]
pub struct Source {
    pub path: ArchivePath,
    /// In a conflict, one of the competing standings.
    pub standing: Standing,
    pub registration: Option<Arc<Registration>>,
    /// The records that accepted, moved, retired or restored it, oldest first.
    pub history: Vec<Story>,
    /// The last changes, which the next one must name.
    pub heads: Vec<RecordId>,
    pub sealing: Sealing,
    /// Competing revisions, which a further change settles.
    pub conflict: Option<Problem>,
    /// A change to it is damaged or deleted, so its standing is not known.
    pub broken_by: Option<RecordId>,
}

impl Source {
    pub fn revision(&self) -> Option<Digest> {
        if let Standing::Registered(digest) = self.standing { Some(digest) } else { None }
    }

    pub fn changes(&self) -> impl Iterator<Item = (&RecordId, &Change)> {
        self.history
            .iter()
            .filter_map(|story| Some((story.id(), story.record.act.as_ref()?.change()?)))
    }

    /// Why its standing cannot be relied on, if it cannot.
    pub fn damage(&self) -> Option<String> {
        self.tampering().or_else(|| Some(self.conflict.as_ref()?.message.clone()))
    }

    /// The damage that no further change can settle.
    pub fn tampering(&self) -> Option<String> {
        let broken = |id| format!("{id}, which changed {}, is damaged or deleted", self.path);
        let own = self.sealing.damage.as_ref().map(|problem| problem.message.clone());
        own.or_else(|| self.broken_by.as_ref().map(broken))
    }
}

impl Ledger<'_> {
    pub fn source(&self, path: &ArchivePath) -> Result<Source> {
        let subject = Subject::source(path);
        let facts = self.facts.about(&subject)?;
        let lines = facts.iter().filter_map(|filed| match &filed.fact {
            Fact::Registration(registration, _) => Some((registration, &filed.place)),
            _ => None,
        });
        let mut lines: Vec<(&Arc<Registration>, &Place)> = lines.collect();
        lines.sort_by_key(|(registration, place)| (registration.sha256, *place));
        lines.dedup_by_key(|(registration, _)| registration.sha256);
        let (history, broken_by) = self.acts(&subject, &facts, 1)?;
        let mut source = Source {
            path: path.clone(),
            standing: lines
                .first()
                .map_or(Standing::Unregistered, |(r, _)| Standing::Registered(r.sha256)),
            registration: lines.first().map(|(registration, _)| Arc::clone(registration)),
            history,
            heads: Vec::new(),
            sealing: Sealing::of(&subject, &facts, &self.trust),
            conflict: None,
            broken_by,
        };

        let writes = source.changes().map(|(id, change)| {
            let value = match &change.to {
                Some(to) if to.path == *path => Standing::Registered(to.sha256),
                Some(to) => Standing::Moved(to.path.clone()),
                None => Standing::Retired,
            };
            Write { id, after: change.after.iter().collect(), value }
        });
        let heads = register::heads(writes.collect(), Standing::eq);
        let competing = match (&heads.values[..], &lines[..], source.history.last()) {
            ([], [_, (_, place), ..], _) => Some((*place, "two registrations".to_owned())),
            ([_, _, ..], _, Some(last)) => Some((&last.place, heads.names())),
            _ => None,
        };
        source.conflict = competing.map(|(place, who)| {
            place.problem(
                format_args!("conflict: {who} give {path} different revisions"),
                "put the right bytes in place, and settle it with `custody accept` or `custody retire`",
            )
        });
        let registered = heads.values.iter().find(|value| matches!(value, Standing::Registered(_)));
        source.standing = registered.or(heads.values.first()).cloned().unwrap_or(source.standing);
        source.heads = heads.ids;
        Ok(source)
    }
}
