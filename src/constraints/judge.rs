//! Running every constraint over one write.

use std::cell::OnceCell;

use super::condition::Grounds;
use super::constraint::{Constraint, Outcome};
use super::payload::{self, Passage, Values};
use super::rulebook::Rulebook;
use crate::store::{ArchivePath, Finding, Json, Result};

/// A record that asks to be written, or a record as a correction would leave it.
#[derive(Debug, Clone, Copy)]
pub struct Write<'a> {
    pub kind: &'a str,
    pub payload: &'a Json,
    /// The effective `source_agent`.
    pub agent: &'a str,
    /// The effective session. Rules about sessions do not apply without one.
    pub session: Option<&'a str>,
    pub cited: &'a [ArchivePath],
    /// The payload before the correction.
    pub previous: Option<&'a Json>,
}

/// What constraints may ask about the archive.
pub trait Surroundings {
    /// The payloads of the session's other current records and pending drafts.
    fn session_peers(&self, session: &str) -> Result<Vec<Json>>;

    /// The bytes of a source that is registered, or staged by this write, and matches.
    fn matching_source(&self, path: &ArchivePath) -> Option<Vec<u8>>;

    /// The cosine similarity of `text` to each of `others`.
    fn model_similarity(&self, model: &str, text: &str, others: &[&str]) -> Result<Vec<f32>>;
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Judgement {
    pub violations: Vec<Finding>,
    pub flags: Vec<Finding>,
    /// The flags whose constraints would also change the write's labels.
    pub mislabelled: Vec<Finding>,
    pub tags: Vec<String>,
    /// How many constraints ran.
    pub checked: usize,
    /// Tags, with the labels that they take the place of.
    replacing: Vec<(String, Values)>,
}

impl Judgement {
    /// Stores the tags under `tags`. A label that a tag replaces leaves `tags` and `fact_type`.
    pub fn apply(&self, payload: &mut Json) {
        if self.tags.is_empty() {
            return;
        }
        let mut tags = match payload.remove("tags") {
            Some(Json::Array(tags)) => tags,
            None | Some(Json::Null) => Vec::new(),
            Some(single) => vec![single],
        };
        for (tag, replaced) in &self.replacing {
            tags.retain(|old| replaced.find(old).is_none());
            if replaced.find(&payload["fact_type"]).is_some() {
                payload.set("fact_type", tag.as_str());
            }
        }
        for tag in self.tags.iter().map(|tag| Json::from(tag.as_str())) {
            if !tags.contains(&tag) {
                tags.push(tag);
            }
        }
        payload.set("tags", tags);
    }
}

impl Rulebook {
    pub fn judge(&self, write: &Write, world: &dyn Surroundings) -> Judgement {
        let case = Case::new(self, write, world);
        let mut judgement = Judgement::default();
        for constraint in self.constraints.iter().filter(|constraint| constraint.quota.is_none()) {
            judgement.checked += 1;
            match case.meets(constraint) {
                Ok(None) => {}
                Ok(Some(Grounds { details, matched })) => {
                    let finding = constraint.finding(&details, matched);
                    match constraint.outcome {
                        Outcome::Reject => judgement.violations.push(finding),
                        Outcome::Flag => {
                            if constraint.tags.iter().any(|tag| changes_labels(tag, write.payload))
                            {
                                judgement.mislabelled.push(finding.clone());
                            }
                            judgement.flags.push(finding);
                        }
                        Outcome::Tag | Outcome::LeaveOut => {}
                    }
                    judgement.replacing.extend_from_slice(&constraint.tags);
                }
                // A constraint that cannot run refuses the write, whatever its outcome.
                Err(error) => judgement.violations.push(Finding {
                    message: format!("cannot check \"{}\": {}", constraint.name, error.message),
                    hint: error.hint,
                    ..constraint.finding(&[], Vec::new())
                }),
            }
        }
        judgement.tags = judgement.replacing.iter().map(|(tag, _)| tag.clone()).collect();
        judgement.tags.sort();
        judgement.tags.dedup();
        judgement
    }
}

fn changes_labels((tag, replaced): &(String, Values), payload: &Json) -> bool {
    let labels = [&payload["tags"], &payload["fact_type"]];
    payload["tags"].items().iter().all(|has| has.text() != tag)
        || labels.into_iter().any(|label| replaced.find(label).is_some())
}

/// One write under judgement, with the costly things about it worked out at most once.
pub struct Case<'a> {
    pub rulebook: &'a Rulebook,
    pub write: &'a Write<'a>,
    pub world: &'a dyn Surroundings,
    agent: Json,
    passages: OnceCell<Vec<Passage>>,
    peers: OnceCell<Result<Vec<Json>>>,
}

impl<'a> Case<'a> {
    pub fn new(rulebook: &'a Rulebook, write: &'a Write, world: &'a dyn Surroundings) -> Self {
        let (passages, peers) = Default::default();
        Self { rulebook, write, world, agent: write.agent.into(), passages, peers }
    }

    /// The grounds of all the constraint's conditions, if all hold.
    pub fn meets(&self, constraint: &Constraint) -> Result<Option<Grounds>> {
        let mut all = Grounds::default();
        for condition in &constraint.conditions {
            let Some(grounds) = condition.test(self)? else { return Ok(None) };
            all.details.extend(grounds.details);
            all.matched.extend(grounds.matched);
        }
        Ok(Some(all))
    }

    pub fn field(&self, name: &str) -> &Json {
        if name == "source_agent" { &self.agent } else { payload::field(self.write.payload, name) }
    }

    pub fn passages(&self) -> &[Passage] {
        self.passages.get_or_init(|| Passage::all(payload::written(self.write.payload)))
    }

    pub fn peers(&self) -> Result<&[Json]> {
        let ask = || {
            self.write.session.map_or(Ok(Vec::new()), |session| self.world.session_peers(session))
        };
        self.peers.get_or_init(ask).as_deref().map_err(Clone::clone)
    }

    /// The record before a correction that leaves it in its session. What it counted for then
    /// is not counted against the correction, or a full session could never be put right.
    pub fn already_in_session(&self) -> Option<&Json> {
        let stays = |before: &&Json| {
            ["session_id", "source_agent"].iter().all(|key| before[key] == self.write.payload[key])
        };
        self.write.previous.filter(stays)
    }
}
