//! A path's history of revisions, and following a citation through it.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::register::{self, Write};
use super::{
    Change, Citation, Fact, Ledger, Place, RecordId, Sealing, Story, Subject, Topic, compose,
    schema,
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

/// Where a citation leads today.
#[derive(Debug, Clone, PartialEq)]
pub enum Followed {
    /// To these lines of a registered revision, which hold the text that was cited.
    To(Citation),
    /// To the source at this path, in which the cited text changed.
    Changed(ArchivePath),
    Retired,
    /// The path, or that revision of it, was never registered.
    Unregistered,
    Damaged(String),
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

    /// `path` as it is registered, where only its other Unicode form is.
    pub fn spelling(&self, path: &ArchivePath) -> Result<ArchivePath> {
        let is_known =
            |path| self.facts.about(&Subject::source(path)).map(|facts| !facts.is_empty());
        for form in &path.other_forms() {
            if is_known(form)? && !is_known(path)? {
                return Ok(form.clone());
            }
        }
        Ok(path.clone())
    }

    /// Follows a citation through accepted revisions and moves. Its lines come along only where
    /// a change carried them, so accepting a revision never vouches for text that changed.
    pub fn follow(&self, citation: &Citation) -> Result<Followed> {
        self.follow_unless(citation, Source::damage)
    }

    fn follow_unless(
        &self,
        citation: &Citation,
        obstacle: fn(&Source) -> Option<String>,
    ) -> Result<Followed> {
        let start = Citation { path: self.spelling(&citation.path)?, ..*citation };
        let mut queue = VecDeque::from([(start, true)]);
        let mut seen = HashSet::new();
        let mut end = Followed::Unregistered;
        while let Some((at, whole)) = queue.pop_front() {
            if !seen.insert((at.clone(), whole)) {
                continue;
            }
            let source = self.source(&at.path)?;
            if let Some(damage) = obstacle(&source) {
                return Ok(Followed::Damaged(damage));
            }
            if at.sha256.is_some() && source.revision() == at.sha256 {
                if whole {
                    return Ok(Followed::To(at));
                }
                end = Followed::Changed(at.path);
                continue;
            }
            for (_, change) in source.changes() {
                let from = change.from.as_ref();
                match &change.to {
                    _ if !from.is_some_and(|from| {
                        from.path == at.path && Some(from.sha256) == at.sha256
                    }) => {}
                    None if end == Followed::Unregistered => end = Followed::Retired,
                    None => {}
                    Some(to) => {
                        let same_bytes = Some(to.sha256) == at.sha256;
                        let carried =
                            at.lines.and_then(|lines| change.carried.get(&lines.to_string()));
                        let lines = carried.copied().or(at.lines);
                        let next =
                            Citation { path: to.path.clone(), sha256: Some(to.sha256), lines };
                        queue.push_back((next, whole && (same_bytes || carried.is_some())));
                    }
                }
            }
        }
        Ok(end)
    }

    /// A source's path, and each path that it was moved from.
    pub fn lineage(&self, source: &Source) -> Result<Vec<ArchivePath>> {
        let earlier = |source: &Source| -> Vec<ArchivePath> {
            source.changes().filter_map(|(_, change)| Some(change.from.clone()?.path)).collect()
        };
        let (mut lineage, mut queue) = (vec![source.path.clone()], earlier(source));
        while let Some(path) = queue.pop() {
            if !lineage.contains(&path) {
                queue.extend(earlier(&self.source(&path)?));
                lineage.push(path);
            }
        }
        Ok(lineage)
    }

    /// The records that have cited a source under any of its paths.
    pub fn may_cite(&self, source: &Source) -> Result<Vec<RecordId>> {
        let mut ids = Vec::new();
        for path in self.lineage(source)? {
            for form in path.other_forms().iter().chain([&path]) {
                ids.extend(self.mentions(&Subject::new(Topic::Cited, form.as_str()))?);
            }
        }
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }

    /// Each citation that leads to a source today: whose it is, and where it leads. A conflict
    /// is looked past, so that the change which settles it can carry these citations.
    pub fn citers(&self, source: &Source) -> Result<Vec<(Story, Citation, Followed)>> {
        let mut citers = Vec::new();
        for id in self.may_cite(source)? {
            let Some(story) = self.story(&id)? else { continue };
            for citation in &story.citations {
                let followed = self.follow_unless(citation, Source::tampering)?;
                let leads_to = match &followed {
                    Followed::To(Citation { path, .. }) | Followed::Changed(path) => path,
                    _ => &self.spelling(&citation.path)?,
                };
                if *leads_to == source.path {
                    citers.push((story.clone(), citation.clone(), followed));
                }
            }
        }
        Ok(citers)
    }
}
