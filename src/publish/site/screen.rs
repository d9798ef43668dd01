//! Stops the site at a likely secret, and says where it is without repeating it.
//!
//! A ledger line can never be removed, so there has to be another way on: a value that a
//! correction replaced, and a withdrawn record, are published with the secret masked.

use super::catalog::ById;
use crate::ledger::State;
use crate::publish::model::{Place, Record, Site};
use crate::store::{Error, Json, Result, secrets, text};

const EDIT: &str = "revoke it, and take it out of that file";
const CORRECT: &str = "revoke it, then correct that value or withdraw the record";
const WITHDRAW: &str = "revoke it, then withdraw the record that cites these lines";

pub fn contract(site: &Site) -> Result<()> {
    if is_secret(&site.title) {
        let message = "the archive's title holds a likely secret";
        return Err(Error::refused("secret", message, "revoke it, and rename the archive"));
    }
    for lane in &site.lanes {
        refuse_any([&lane.name, &lane.description], &lane.place, EDIT)?;
    }
    for rule in &site.invariants {
        refuse_any([&rule.id, &rule.statement, &rule.incident], &rule.place, EDIT)?;
    }
    site.credibility.iter().try_for_each(|doc| refuse_in_lines(&doc.file, 1, &doc.text, EDIT))
}

/// `subjects` are the records that `record` speaks about, whose old words it may repeat.
pub fn record(record: &Record, subjects: &[&Record], by_id: &ById) -> Result<()> {
    if record.state == State::Withdrawn || subjects.iter().any(|s| s.state != State::Current) {
        return Ok(());
    }
    let leaves = record.payload.leaves();
    let in_payload = leaves.iter().any(|(key, value)| is_assigned_secret(key, value));
    let is_exposed = in_payload || is_secret(&record.summary);
    for change in record.history.iter().rev() {
        let place = &by_id.get(change.correction.as_str()).unwrap_or(&record).place;
        refuse_any([&change.by, &change.reason], place, CORRECT)?;
        if is_exposed && is_assigned_secret(change.key.as_deref().unwrap_or(""), &change.new) {
            return Err(found(&place.file, place.line, CORRECT));
        }
    }
    if is_exposed {
        return Err(found(&record.place.file, record.place.line, CORRECT));
    }
    refuse_any(other_texts(record), &record.place, CORRECT)?;
    record.citations.iter().try_for_each(|citation| {
        let first = citation.lines.map_or(1, |lines| lines.start());
        refuse_in_lines(&citation.path, first, &citation.quoted.join("\n"), WITHDRAW)
    })
}

/// Some values are secrets only by their key, as in `"password": "…"`.
pub fn is_assigned_secret(key: &str, value: &Json) -> bool {
    is_secret(&format!("{key}: {value}")) || value.as_str().is_some_and(is_secret)
}

fn is_secret(text: &str) -> bool {
    secrets::find(text).is_some()
}

fn other_texts(record: &Record) -> Vec<&String> {
    let mut texts = vec![&record.id, &record.kind, &record.author, &record.recorded_at];
    texts.extend([&record.lane, &record.approved_by, &record.successor].into_iter().flatten());
    texts.extend(&record.doubts);
    texts.extend(record.citations.iter().map(|citation| &citation.path));
    texts.extend(record.metrics.iter().flat_map(|m| m.value.iter().chain([&m.name])));
    texts.extend(record.dois.iter().map(|doi| &doi.text));
    texts.extend(record.relations.iter().flat_map(|relation| [&relation.kind, &relation.target]));
    if let Some(receipt) = &record.receipt {
        texts.extend(&receipt.arguments);
        texts.extend(receipt.inputs.iter().chain(&receipt.outputs).map(|file| &file.path));
    }
    texts
}

fn refuse_any<'a>(
    texts: impl IntoIterator<Item = &'a String>,
    place: &Place,
    hint: &str,
) -> Result<()> {
    match texts.into_iter().any(|text| is_secret(text)) {
        true => Err(found(&place.file, place.line, hint)),
        false => Ok(()),
    }
}

fn refuse_in_lines(file: &str, first: u32, lines: &str, hint: &str) -> Result<()> {
    let Some(offset) = secrets::find(lines) else { return Ok(()) };
    Err(found(file, first.saturating_add(text::line_at(lines, offset) - 1), hint))
}

fn found(file: &str, line: u32, hint: &str) -> Error {
    let message = format!("{}:{line}: a likely secret would be published", secrets::mask(file));
    Error::refused("secret", message, hint)
}
