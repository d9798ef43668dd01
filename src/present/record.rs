//! A record's story, and the parts of it that a draft shares.

use super::{BAD, Badge, DOUBT, Doc, GOOD, Line, Link, QUIET, Tone, when};
use crate::archive::{Correction, Entry, Shown, Twig};
use crate::constraints::{self, Label};
use crate::evidence::Evidence;

use crate::ledger::{Act, Record, Role, State};
use crate::receipt::{Judgement, Receipt, Verdict, command_line};
use crate::store::Json;
use crate::store::text::clip;

pub fn state_badge(state: State) -> Badge {
    match state {
        State::Current => QUIET,
        State::Corrected => ("✎", Tone::Link),
        State::Superseded => ("→", Tone::Dim),
        State::Withdrawn => ("⊘", Tone::Dim),
    }
}

/// Green is for a pass that stands, on evidence that holds.
pub fn verdict_badge(verdict: Verdict, reliable: bool) -> Badge {
    match verdict {
        Verdict::Pass if reliable => GOOD,
        Verdict::Fail => BAD,
        _ => QUIET,
    }
}

fn evidence(line: &mut Line, evidence: Evidence) -> &mut Line {
    match evidence {
        Evidence::Intact => line.badge(GOOD, "intact"),
        Evidence::InDoubt => line.badge(DOUBT, "in doubt"),
        Evidence::None => line.badge(QUIET, "uncited"),
    }
}

/// A line of `log`, whose ids are padded to `id_width`.
pub fn row(doc: &mut Doc, entry: &Entry, id_width: usize) {
    let (story, line) = (&entry.story, doc.line());
    line.dim(story.record.recorded_at().strftime("%F  ")).record(story.id()).column(id_width + 14);
    line.badge(state_badge(entry.state), entry.state).column(id_width + 28);
    evidence(line, entry.evidence).column(id_width + 40).hang();
    if entry.verdict != Verdict::None {
        line.badge(
            verdict_badge(entry.verdict, entry.state.stands() && entry.doubts.is_empty()),
            entry.verdict,
        )
        .plain("  ");
    }
    line.plain(clip(&story.current.summary(), 200));
}

pub fn story(shown: &Shown) -> Doc {
    let (entry, mut doc) = (&shown.entry, Doc::default());
    let (story, record) = (&entry.story, &entry.story.current);
    doc.title(record, &[]);
    let line = doc.field("State").badge(state_badge(entry.state), entry.state).plain("   ");
    evidence(line, entry.evidence);
    if shown.synthetic {
        line.plain("   ").badge(DOUBT, "synthetic");
    }
    for successor in &entry.superseded_by {
        doc.field("Now see").record(successor);
    }
    for (at, doubt) in entry.doubts.iter().enumerate() {
        doc.field(if at == 0 { "Doubt" } else { "" }).add(Tone::Warn, doubt);
    }
    if let Some(original) = &shown.original {
        doc.field("Original").plain(original).dim("  (from git)");
    }
    if let Some(act) = record.act.as_deref() {
        act.target().into_iter().for_each(|target| _ = doc.field("Corrects").record(target));
        for path in act
            .subjects()
            .iter()
            .filter(|_| act.target().is_none())
            .filter_map(|at| at.name.parse().ok())
        {
            doc.field("Source").add(Tone::Link, &path).link(Link::Source(path));
        }
        doc.changes(&Correction::of(story).changes, &[]);
    }
    doc.values(record, &shown.metrics, entry.judgement.is_some(), &[]);
    match entry.judgement.as_ref().zip(record.payload()["receipt"].to().ok()) {
        Some((judgement, receipt)) => {
            doc.run(&receipt, judgement, entry.state.stands() && entry.doubts.is_empty())
        }
        None if record.role() == Role::Statement => doc.no_run(),
        None => {}
    }
    for (cited, altered) in shown.citations.iter().zip(&shown.altered) {
        doc.citation(cited);
        altered.iter().for_each(|altered| doc.altered(altered));
    }
    doc.relations(record);
    if !shown.history.is_empty() {
        doc.heading("History");
        doc.line().dim(format_args!(
            "{}  written by {}",
            when(story.record.recorded_at()),
            story.author()
        ));
        shown.history.iter().for_each(|correction| doc.correction(correction));
    }
    if !shown.resting.is_empty() {
        doc.heading("What rests on it");
        doc.tree(&shown.resting, |_| None);
    }
    doc.gap();
    doc.field("Record").plain(story.id()).dim(format_args!("  {}", record.kind()));
    doc.field("Written")
        .plain(story.author())
        .dim(format_args!("  {}", when(story.record.recorded_at())));
    if let Some(approval) = &shown.approval {
        doc.field("Approved")
            .plain(&approval.person)
            .add(Tone::Warn, if approval.unattended { "  unattended" } else { "" });
    }
    let (line, signed) =
        (doc.field("Seal"), story.sealing.first.as_ref().and_then(|sealer| sealer.signer.as_ref()));
    match signed {
        _ if story.sealing.damage.is_some() => line.badge(BAD, "broken"),
        _ if !entry.sealed => line.badge(DOUBT, "unsealed"),
        Some(signer) => line.badge(GOOD, "sealed").dim(format_args!(" and signed by {signer}")),
        None => line.badge(GOOD, "sealed"),
    }
    .dim(format_args!("  {}", entry.sha256.short()));
    doc
}

impl Doc {
    pub(super) fn title(&mut self, record: &Record, matched: &[String]) {
        for line in record.summary().split('\n') {
            self.line().marked(Tone::Strong, line, matched);
        }
        self.gap();
    }

    /// Every value of the payload that is not shown in a form of its own. Nothing that a draft
    /// would write may be hidden from whoever approves it.
    pub(super) fn values(
        &mut self,
        record: &Record,
        metrics: &[(String, Json, Label)],
        has_run: bool,
        matched: &[String],
    ) {
        let (summary, mut payload) = (record.summary(), record.payload().clone());
        let is_amendment = matches!(record.act.as_deref(), Some(Act::Amend { .. }));
        let amendment =
            ["path", "recorded_value", "corrected_value"].into_iter().filter(|_| is_amendment);
        let measured = (!metrics.is_empty()).then_some("metrics");
        let run = ["receipt", "checks"].into_iter().filter(|_| has_run);
        let legacy = ["event_id", "event_type", "source", "relations", "approval_refs"]
            .into_iter()
            .filter(|_| !record.is_core());
        for key in [Act::KEY, "source_agent"]
            .into_iter()
            .chain(amendment)
            .chain(measured)
            .chain(run)
            .chain(legacy)
        {
            payload.remove(key);
        }
        for (key, value) in
            payload.leaves().into_iter().filter(|(_, value)| value.text().trim() != summary)
        {
            // A typed verdict is only a word, and must not be taken for a result.
            let tone = if key.eq_ignore_ascii_case("verdict") { Tone::Dim } else { Tone::Plain };
            self.paragraph(&key, tone, &value.to_string(), matched);
        }
        for (at, (name, value, label)) in metrics.iter().enumerate() {
            let line = self
                .field(if at == 0 { "Metrics" } else { "" })
                .plain(format_args!("{name} = {value}  "));
            line.dim(label.class.as_str()).add(
                Tone::Warn,
                label
                    .nearest
                    .as_ref()
                    .map_or(String::new(), |near| format!("  did you mean {near}?")),
            );
        }
        for doi in constraints::dois(record.payload()) {
            self.field("DOI").plain(&doi.text).dim(if doi.well_formed {
                "  not resolved"
            } else {
                "  malformed, not resolved"
            });
        }
    }

    pub(super) fn no_run(&mut self) {
        self.field("Verdict").badge(QUIET, "none: a supporting document, with no run");
    }

    pub(super) fn run(&mut self, receipt: &Receipt, judgement: &Judgement, reliable: bool) {
        self.field("Verdict")
            .badge(verdict_badge(judgement.verdict, reliable), judgement.verdict)
            .dim(format_args!("  {}", judgement.reason));
        for checked in &judgement.checks {
            let line = self
                .field("")
                .badge(if checked.holds { ("✓", Tone::Plain) } else { BAD }, &checked.check);
            line.dim(
                checked
                    .error
                    .clone()
                    .or(checked.observed.map(|value| format!("observed {value}")))
                    .map_or(String::new(), |words| format!("  {words}")),
            );
        }
        self.field("Run").plain(command_line(&receipt.argv));
        let git = receipt.git.as_ref().map_or("no git commit".to_owned(), |git| {
            format!("commit {}{}", clip(&git.commit, 10), if git.dirty { ", dirty" } else { "" })
        });
        self.field("").dim(format_args!(
            "exit {} · {} · {git}",
            receipt.exit_code,
            when(receipt.ended_at)
        ));
    }

    pub(super) fn relations(&mut self, record: &Record) {
        let own = record.act.as_deref().and_then(Act::target).map(|target| target.as_str());
        for (at, (kind, target)) in
            record.relations().filter(|(_, target)| Some(*target) != own).enumerate()
        {
            if at == 0 {
                self.gap();
            }
            self.field(if at == 0 { "Links" } else { "" })
                .plain(kind.replace('_', " "))
                .plain(" ")
                .record(&target.into());
        }
    }

    /// Old against new.
    pub(super) fn changes(&mut self, changes: &[(String, Json, Json)], matched: &[String]) {
        for (key, old, new) in changes {
            self.field(key).add(Tone::Removed, "- ").add(Tone::Removed, old);
            self.field("").add(Tone::Added, "+ ").marked(Tone::Added, &new.to_string(), matched);
        }
    }

    fn correction(&mut self, correction: &Correction) {
        let line = self.line().dim(format_args!("{}  ", when(correction.at)));
        line.plain(format_args!("{} by {}  ", correction.act, correction.by))
            .record(&correction.record_id)
            .hanging(2);
        if correction.state != State::Current {
            line.dim(format_args!("  (itself {})", correction.state));
        }
        self.changes(&correction.changes, &[]);
        self.paragraph("", Tone::Dim, &correction.reason, &[]);
    }

    /// Records with what rests on them beneath. `note` may add a state to a row.
    pub(super) fn tree(&mut self, twigs: &[Twig], note: impl Fn(&Twig) -> Option<(Badge, String)>) {
        for twig in twigs {
            let line = self.line().dim(
                "  ".repeat(twig.depth.min(8).saturating_sub(1))
                    + if twig.depth > 0 { "└ " } else { "" },
            );
            line.hang();
            let state = (twig.state != State::Current)
                .then(|| (state_badge(twig.state), twig.state.to_string()));
            for (badge, word) in note(twig).into_iter().chain(state) {
                line.badge(badge, word).plain("  ");
            }
            line.plain(clip(&twig.summary, 200).replace('\n', " ")).about(&twig.record_id);
        }
    }
}

/// JSON, indented.
pub fn raw(json: &Json) -> Doc {
    let mut doc = Doc::default();
    for line in serde_json::to_string_pretty(json).unwrap_or_default().lines() {
        let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
        let (key, value) = rest.split_at(rest.find("\": ").map_or(0, |at| at + 3));
        doc.line().plain(indent).hanging(indent.len() + 2).dim(key).plain(value);
    }
    doc
}
