//! Things that a record carries in its text: the `[synthetic]` marker, and DOIs.

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use super::letters::fold;
use super::payload::{self, Values};
use crate::store::Json;

/// Whether `text` holds `[synthetic]`, in any spelling.
pub fn has_synthetic_marker(text: &str) -> bool {
    let brackets = |text: &str| {
        let mut inside = text.split('[').skip(1).filter_map(|rest| rest.split_once(']'));
        inside.any(|(word, _)| fold(word) == "synthetic")
    };
    if text.is_ascii() { brackets(text) } else { brackets(&text.nfkc().collect::<String>()) }
}

/// Whether a payload holds the marker, or the tag that the marker leaves.
pub fn is_synthetic(payload: &Json) -> bool {
    let mut marked = Values::new(&["synthetic"]).find(&payload["tags"]).is_some();
    for (key, value) in payload::written(payload) {
        payload::walk(key, value, &mut |_, leaf| marked |= has_synthetic_marker(leaf.text()));
    }
    marked
}

/// A DOI as it was written. Its form is checked; it is never resolved.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Doi {
    pub text: String,
    pub well_formed: bool,
}

/// Each DOI in a payload, once: what follows `doi:` or `doi.org/`, the value of a `doi` field,
/// and any word that has the form of one.
pub fn dois(payload: &Json) -> Vec<Doi> {
    let mut found = Vec::new();
    let mut seen = std::collections::HashSet::new();
    for (key, value) in payload::written(payload) {
        payload::walk(key, value, &mut |key, leaf| {
            let in_field = key.eq_ignore_ascii_case("doi") || key.eq_ignore_ascii_case("dois");
            for text in dois_in(payload::scalar(leaf).unwrap_or_default(), in_field) {
                if seen.insert(text) {
                    found.push(Doi { text: text.to_owned(), well_formed: well_formed(text) });
                }
            }
        });
    }
    found
}

fn dois_in(text: &str, mut announced: bool) -> Vec<&str> {
    let mut found = Vec::new();
    for word in text.split_whitespace() {
        let lower = word.to_ascii_lowercase();
        let after = |prefix: &str| word.get(lower.rfind(prefix)? + prefix.len()..);
        let rest = after("doi.org/").or_else(|| after("doi:"));
        announced |= rest.is_some();
        let doi = unpunctuated(rest.unwrap_or(word));
        if !doi.is_empty() && (std::mem::take(&mut announced) || well_formed(doi)) {
            found.push(doi);
        }
    }
    found
}

/// A word without the punctuation of the sentence around it. A DOI may hold brackets of its own.
fn unpunctuated(word: &str) -> &str {
    let marks = ['.', ',', ';', ':', '"', '\'', ']', '>'];
    let word = word.trim_start_matches(['(', '[', '<', '"', '\'']).trim_end_matches(marks);
    let unopened = word.matches(')').count() > word.matches('(').count();
    word.strip_suffix(')').filter(|_| unopened).unwrap_or(word).trim_end_matches(marks)
}

/// `10.`, a registrant of four digits or more, a slash and a suffix.
fn well_formed(doi: &str) -> bool {
    let parts = doi.strip_prefix("10.").and_then(|rest| rest.split_once('/'));
    parts.is_some_and(|(registrant, suffix)| {
        let digits = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
        let long = registrant.split('.').next().is_some_and(|first| first.len() >= 4);
        long && registrant.split('.').all(digits) && !suffix.is_empty()
    })
}
