//! What a JSON value must look like, as data.

use super::value::{amount, integer, trim};
use crate::store::{Digest, Json};

pub type Field = (&'static str, Shape);

#[derive(Clone, Copy)]
pub enum Shape {
    /// The words that complete "must be …", and the test for them.
    Is(&'static str, fn(&Json) -> bool),
    OneOf(&'static [&'static str]),
    List(&'static Shape),
    /// An object with these fields, and any others.
    Open(&'static [Field]),
    /// An object with no other fields.
    Closed(&'static [Field]),
    /// Each in turn, as far as the first that fails.
    All(&'static [Shape]),
    /// May be left out.
    Optional(&'static Shape),
    /// May be left out, or null.
    Nullable(&'static Shape),
    /// May be left out, null, false, zero or empty.
    IfSet(&'static Shape),
}

use Shape::{All, Closed, IfSet, Is, List, Nullable, OneOf, Open, Optional};

pub const ANY: Shape = Is("present", |_| true);
pub const SCALAR: Shape = Is("a single value", |v| !matches!(v, Json::Array(_) | Json::Object(_)));
pub const FILLED: Shape = Is("filled in", Json::is_truthy);
pub const FLAG: Shape = Is("true or false", |v| matches!(v, Json::Bool(_)));
pub const STRING: Shape = Is("a string", |v| v.as_str().is_some());
pub const TEXT: Shape = Is("a string that is not blank", |v| !trim(v.text()).is_empty());
pub const NAMES: Shape = List(&Is("a string that is not empty", |v| !v.text().is_empty()));
pub const ARRAY: Shape = List(&ANY);
pub const OBJECT: Shape = Open(&[]);
pub const AMOUNT: Shape = Is("a number, 0 or more", |v| amount(v).is_some());
pub const COUNT: Shape = Is("an integer, 0 or more", |v| integer(v) >= Some(0));
pub const POSITIVE: Shape = Is("an integer, 1 or more", |v| integer(v) >= Some(1));
pub const HASH: Shape = Is("`sha256:` and 64 lower-case hex digits", |v| {
    let digits = v.text().strip_prefix("sha256:").unwrap_or_default();
    digits.parse::<Digest>().is_ok_and(|digest| digest.to_string() == digits)
});
pub const RANGE: Shape = All(&[
    Closed(&[("minimum", AMOUNT), ("likely", AMOUNT), ("maximum", AMOUNT)]),
    Is("in order: minimum, likely, maximum", |v| {
        ["minimum", "likely", "maximum"].map(|key| amount(&v[key])).is_sorted()
    }),
]);

impl Shape {
    /// One sentence for each way in which `value`, called `name`, is not of this shape.
    pub fn faults(&self, name: &str, value: &Json) -> Vec<String> {
        self.faults_of(name, Some(value))
    }

    fn faults_of(&self, name: &str, found: Option<&Json>) -> Vec<String> {
        let must_be = |what: &str| vec![format!("{name} must be {what}")];
        let Some(value) = found else {
            let required = !matches!(self, Optional(_) | Nullable(_) | IfSet(_));
            return Vec::from_iter(required.then(|| format!("{name} is missing")));
        };
        match self {
            Is(_, test) if test(value) => Vec::new(),
            Is(what, _) => must_be(what),
            OneOf(words) if words.contains(&value.text()) => Vec::new(),
            OneOf(words) => must_be(&words.join(" or ")),
            List(shape) => match value {
                Json::Array(items) => (items.iter().enumerate())
                    .flat_map(|(index, item)| shape.faults(&format!("{name}[{index}]"), item))
                    .collect(),
                _ => must_be("an array"),
            },
            Open(_) | Closed(_) if !value.is_object() => must_be("an object"),
            Open(fields) => (fields.iter())
                .flat_map(|(key, shape)| shape.faults_of(&format!("{name}.{key}"), value.get(key)))
                .collect(),
            Closed(fields) => (value.members())
                .filter(|(key, _)| fields.iter().all(|(known, _)| known != key))
                .map(|(key, _)| format!("{name}.{key} is not a known key"))
                .chain(Open(fields).faults(name, value))
                .collect(),
            All(shapes) => (shapes.iter().map(|shape| shape.faults(name, value)))
                .find(|faults| !faults.is_empty())
                .unwrap_or_default(),
            Nullable(_) if value.is_null() => Vec::new(),
            IfSet(_) if !value.is_truthy() => Vec::new(),
            Optional(shape) | Nullable(shape) | IfSet(shape) => shape.faults(name, value),
        }
    }
}

/// The keys of `fields` that `object` lacks, as one sentence.
pub fn missing(name: &str, object: &Json, fields: &[Field]) -> Option<String> {
    let keys = fields.iter().map(|(key, _)| *key);
    let absent: Vec<&str> = keys.filter(|key| object.get(key).is_none()).collect();
    (!absent.is_empty()).then(|| format!("{name} lacks {}", absent.join(", ")))
}
