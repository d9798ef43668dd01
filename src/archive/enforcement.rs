//! `rules`: for each invariant, whether anything enforces it, and how often it has fired.

use serde::Serialize;

use super::Snapshot;
use crate::constraints::{RuleReport, Surroundings};
use crate::contract::Invariant;
use crate::ingest::log::Event;
use crate::store::{ArchivePath, Json, Result};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Rule {
    #[serde(flatten)]
    pub report: RuleReport,
    pub invariant: Invariant,
    #[serde(flatten)]
    pub used: Use,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Use {
    pub hits: usize,
    pub false_positives: usize,
}

impl Snapshot<'_> {
    /// Runs each constraint's examples.
    pub fn enforcement(&self) -> Result<Vec<Rule>> {
        let has_field = |field: &str| self.index.any_record_has(field).unwrap_or(false);
        let (rules, log) = (self.rules(), self.log());
        let reports = rules.rulebook.report(has_field, &ModelOnly(self));
        let rule = |(report, invariant): (RuleReport, &Invariant)| {
            let hits = log.iter().filter(|e| {
                matches!(e.event, Event::Refused | Event::Flagged) && e.finding.rule == report.rule
            });
            let used = Use {
                hits: hits.clone().count(),
                false_positives: hits.filter(|hit| hit.false_positive).count(),
            };
            Rule { report, invariant: invariant.clone(), used }
        };
        Ok(reports.into_iter().zip(&rules.contract.invariants).map(rule).collect())
    }
}

/// Examples bring their own sessions and files, and ask the archive only for the model.
struct ModelOnly<'a>(&'a Snapshot<'a>);

impl Surroundings for ModelOnly<'_> {
    fn session_peers(&self, _: &str) -> Result<Vec<Json>> {
        Ok(Vec::new())
    }

    fn matching_source(&self, _: &ArchivePath) -> Option<Vec<u8>> {
        None
    }

    fn model_similarity(&self, _: &str, text: &str, others: &[&str]) -> Result<Vec<f32>> {
        self.0.similarity(text, others)
    }
}
