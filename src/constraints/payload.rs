//! The parts of a payload that rules read.

use std::ops::Range;

use super::letters::{self, Letters, fold};
use super::phrase::Phrase;
use crate::store::Json;

/// Only the program writes these, so their words are nobody's statement.
const MACHINE_WRITTEN: [&str; 2] = ["custody", "receipt"];

/// These file a record and say nothing, so they make two records neither alike nor different.
const FILING: [&str; 7] =
    ["source_agent", "session_id", "fact_type", "tier", "affect", "lane", "tags"];

/// Each of these is a value by itself, as a unit or an answer. A dash or a `?` only holds a place.
const SIGNS: [char; 16] =
    ['%', '‰', '°', '$', '£', '¥', '€', '+', '±', '<', '>', '=', '✓', '✔', '✗', '✘'];

/// The members that a writer can set.
pub fn written(payload: &Json) -> impl Iterator<Item = (&str, &Json)> {
    payload.members().filter(|(key, _)| !MACHINE_WRITTEN.contains(key))
}

/// Calls `visit` with each value that holds no other, and the nearest key above it.
pub fn walk<'a>(key: &'a str, value: &'a Json, visit: &mut impl FnMut(&'a str, &'a Json)) {
    value.members().for_each(|(key, member)| walk(key, member, visit));
    value.items().iter().for_each(|item| walk(key, item, visit));
    if value.members().next().is_none() && value.items().is_empty() {
        visit(key, value);
    }
}

/// The value that a dotted name leads to, or null.
pub fn field<'a>(payload: &'a Json, name: &str) -> &'a Json {
    payload.get(name).unwrap_or_else(|| name.split('.').fold(payload, |value, key| &value[key]))
}

/// The text of a string, a number or a boolean.
pub fn scalar(value: &Json) -> Option<&str> {
    match value {
        Json::String(text) | Json::Number(text) => Some(text),
        Json::Bool(truth) => Some(if *truth { "true" } else { "false" }),
        _ => None,
    }
}

pub fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// Whether a value holds nothing that can be read.
pub fn is_missing(value: &Json) -> bool {
    let mut missing = true;
    walk("", value, &mut |_, leaf| {
        missing &= scalar(leaf).is_none_or(|text| !letters::has_any(text) && !text.contains(SIGNS))
    });
    missing
}

/// Values that a rule lists, equal to any spelling of themselves.
#[derive(Debug, Clone, PartialEq)]
pub struct Values(Vec<String>);

impl Values {
    pub fn new(values: &[&str]) -> Self {
        Self(values.iter().map(|value| Self::plain(value)).collect())
    }

    fn plain(text: &str) -> String {
        match number(text) {
            Some(number) => number.to_string(),
            None if letters::has_any(text) => fold(text),
            None => text.matches(SIGNS).collect(),
        }
    }

    pub fn contains(&self, text: &str) -> bool {
        self.0.contains(&Self::plain(text))
    }

    /// The spelling of `value`, or of its first item, that is listed.
    pub fn find<'a>(&self, value: &'a Json) -> Option<&'a str> {
        value.items().iter().chain([value]).filter_map(scalar).find(|text| self.contains(text))
    }
}

/// One value with its key before it, so that `"decided_by": "maintainer"` reads as it is meant.
pub struct Passage {
    text: String,
    letters: Letters,
}

impl Passage {
    pub fn all<'a>(members: impl Iterator<Item = (&'a str, &'a Json)>) -> Vec<Self> {
        fn add(key: &str, value: &Json, found: &mut Vec<Passage>) {
            let texts: Vec<_> = value.items().iter().chain([value]).filter_map(scalar).collect();
            let text = format!("{key}: {}", texts.join(" "));
            found.push(Passage { letters: Letters::with_key(&text, key.len()), text });
            value.members().for_each(|(key, member)| add(key, member, found));
            let nested = value.items().iter().filter(|item| scalar(item).is_none());
            nested.for_each(|item| add("", item, found));
        }
        let mut found = Vec::new();
        members.for_each(|(key, value)| add(key, value, &mut found));
        found
    }

    /// The writer's words that match a phrase, and do not overlap an exception.
    pub fn matches(&self, phrases: &[Phrase], exceptions: &[Phrase]) -> Vec<&str> {
        let find = |phrases: &[Phrase]| {
            let found = phrases.iter().flat_map(|phrase| phrase.find(&self.letters));
            found.collect::<Vec<Range<usize>>>()
        };
        let mut found = find(phrases);
        if found.is_empty() {
            return Vec::new();
        }
        let mut taken = vec![false; self.letters.as_str().len()];
        // A key is no part of the sentence, so the choice of one must not excuse it.
        let excused =
            find(exceptions).into_iter().filter(|range| !self.letters.is_in_key(range.start));
        excused.for_each(|range| taken[range].fill(true));
        found.retain(|range| !taken[range.clone()].contains(&true));
        found.sort_by_key(|range| (range.start, usize::MAX - range.end));
        found.dedup_by(|later, earlier| later.start < earlier.end);
        found.iter().filter_map(|range| self.letters.spelled(&self.text, range)).collect()
    }
}

/// All that a record says, in whichever field.
pub fn content(payload: &Json) -> String {
    let mut texts = Vec::new();
    for (key, value) in written(payload).filter(|(key, _)| !FILING.contains(key)) {
        walk(key, value, &mut |_, leaf| texts.extend(scalar(leaf)));
    }
    texts.join(" ")
}

/// The line under which a record is listed.
pub fn headline(payload: &Json) -> Option<&str> {
    ["summary", "statement", "objective", "title"].into_iter().find_map(|key| payload[key].as_str())
}
