//! CUS-005: text that MICA passes over in silence, or reads otherwise than its writer meant.

use std::collections::HashSet;
use std::fmt::Display;

use crate::contract::manifest::Manifest;
use crate::contract::report::{Outcome, choose, is_slip};
use crate::contract::rules::{CRITICAL, Rules, name};
use crate::contract::yaml::{Node, Value};
use crate::store::Json;

/// The keys that are read, by the mapping of the manifest that holds them.
const SECTIONS: [(&str, &[&str]); 4] = [
    (
        "invocation_protocol",
        &[
            "primary_pattern",
            "hook_script",
            "profiles",
            "agent_context_surfaces",
            "operator_only_surfaces",
        ],
    ),
    ("di_policy", &["critical_binding_required", "max_archive_age_days"]),
    ("flow_policy", &["enabled"]),
    ("recall_policy", &["enabled", "inject_unapproved_candidates"]),
];
const TOP: &[&str] = &[
    "mica_spec",
    "mode",
    "layers",
    "invocation_protocol",
    "di_policy",
    "flow_policy",
    "recall_policy",
];
const LAYER: &[&str] = &["name", "kind", "path", "required", "loading_hint"];
const RULE_FILE: &[&str] =
    &["mica_spec", "design_invariants", "provenance_registry", "operation_meta"];
const INVARIANT: &[&str] = &["id", "label", "statement", "severity", "binding"];
const BINDING: &[&str] = &["origin_episode", "lesson_ref", "violation_count", "last_triggered"];

const HINTS: [&str; 4] = ["always", "session_start_only", "on_demand", "hook"];
const SEVERITIES: [&str; 4] = [CRITICAL, "high", "medium", "low"];

pub fn near_misses(manifest: &Manifest, rules: Option<&Rules>, check: &mut Outcome) {
    check.pass("no near miss was found");
    InManifest { manifest, check }.all();
    if let Some(rules) = rules {
        InRules { rules, check }.all();
    }
}

/// Each key that is not known, with the absent one for which it is a slip.
fn mistyped<'a>(keys: Vec<&'a str>, known: &[&'a str]) -> Vec<(&'a str, &'a str)> {
    let absent = known.iter().filter(|meant| !keys.contains(meant));
    let unknown = || keys.iter().filter(|typed| !known.contains(typed));
    let pairs = absent.flat_map(|meant| unknown().map(move |typed| (*typed, *meant)));
    pairs.filter(|(typed, meant)| is_slip(typed, meant)).collect()
}

struct InManifest<'a> {
    manifest: &'a Manifest,
    check: &'a mut Outcome,
}

impl InManifest<'_> {
    fn all(&mut self) {
        let top = self.manifest.top();
        self.keys(top, TOP);
        for (section, keys) in SECTIONS {
            let node = &top[section];
            self.keys(node, keys);
            if node.is_on() && !node.is_map() {
                let message = format!("{section} is no mapping, so it is ignored");
                self.warn(node.line, message, "put its keys on indented lines, as `key: value`");
            }
            for (key, node) in top.members().filter(|(key, _)| keys.contains(key)) {
                let message = format!("{key} is ignored at the top level");
                self.warn(node.line, message, format_args!("indent it under {section}"));
            }
        }
        for layer in &self.manifest.layers {
            self.keys(&layer.node, LAYER);
            self.flag(&layer.node["required"]);
            if !HINTS.contains(&layer.hint())
                && let Some(meant) = HINTS.iter().find(|meant| is_slip(layer.hint(), meant))
            {
                let message = format!("the loading_hint {:?} is not {meant}", layer.hint());
                self.warn(layer.node["loading_hint"].line, message, format_args!("write {meant}"));
            }
        }
        self.flag(&top["di_policy"]["critical_binding_required"]);
        self.flag(&top["flow_policy"]["enabled"]);

        let age = &top["di_policy"]["max_archive_age_days"];
        if age.is_on() && !matches!(age.value, Value::Integer(_)) {
            let message = "max_archive_age_days is no whole number, so it is ignored";
            self.warn(age.line, message, "write digits only, with no quotes");
        }
        for (key, line) in &self.manifest.yaml.repeated {
            self.warn(*line, format_args!("{key} is repeated, and the last counts"), "keep one");
        }
    }

    fn keys(&mut self, map: &Node, known: &[&str]) {
        for (typed, meant) in mistyped(map.members().map(|(key, _)| key).collect(), known) {
            let message = format!("the key {typed:?} is not {meant}, so it is ignored");
            self.warn(map[typed].line, message, format_args!("write {meant}"));
        }
    }

    fn flag(&mut self, flag: &Node) {
        let word = flag.as_str().unwrap_or_default().trim().to_lowercase();
        if matches!(word.as_str(), "false" | "no" | "n" | "off" | "0" | "none" | "null") {
            let message = format!("{:?} is text, which counts as on", flag.to_string());
            self.warn(flag.line, message, "write false, with no quotes");
        }
    }

    fn warn(&mut self, line: u32, message: impl Display, hint: impl Display) {
        self.check.warn(format_args!("{}:{line}: {message}", self.manifest.file), hint);
    }
}

struct InRules<'a> {
    rules: &'a Rules,
    check: &'a mut Outcome,
}

impl InRules<'_> {
    fn all(&mut self) {
        let top = &self.rules.top;
        self.keys(top, RULE_FILE, "the top level");
        for key in ["design_invariants", "provenance_registry"] {
            let whole = match &top[key] {
                Json::Array(items) => items.iter().all(Json::is_object),
                other => other.is_null(),
            };
            if !whole {
                let message = format!("{key} is no list of objects, so some or all is ignored");
                self.warn(message, "write it as [{…}, {…}]");
            }
        }
        let mut ids = HashSet::new();
        for entry in self.rules.entries() {
            let (name, severity) = (name(entry), entry["severity"].text());
            self.keys(entry, INVARIANT, &name);
            self.keys(&entry["binding"], BINDING, &name);
            if !SEVERITIES.contains(&severity) {
                let message =
                    format!("{name} has the severity {severity:?}, which is not critical");
                self.warn(message, choose(severity, &SEVERITIES));
            }
            if entry["id"].as_str().is_some_and(|id| !ids.insert(id)) {
                self.warn(format_args!("two invariants have the id {name}"), "renumber one");
            }
        }
    }

    fn keys(&mut self, object: &Json, known: &[&str], owner: &str) {
        for (typed, meant) in mistyped(object.members().map(|(key, _)| key).collect(), known) {
            let message = format!("the key {typed:?} of {owner} is not {meant}, so is ignored");
            self.warn(message, format_args!("write {meant}"));
        }
    }

    fn warn(&mut self, message: impl Display, hint: impl Display) {
        self.check.warn(format_args!("{}: {message}", self.rules.file), hint);
    }
}
