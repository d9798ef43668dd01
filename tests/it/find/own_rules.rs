//! Constraints that an archive adds to the starter's, or changes.

use serde_json::{Value, json};

use super::{refusing, rule};
use crate::support::{Lab, string};

const OWN: &str = r#"Feature: Our own rules

  @DI-021
  Scenario: A swing is small
    Given any write
    When "angle" is above 10
    Then reject it

    Examples: must catch
      | angle |
      | 11    |

    Examples: must pass
      | angle |
      | 10    |
"#;

pub fn with_own_rule(feature: &str) -> Lab {
    let lab = Lab::new();
    let mut rules: Value = serde_json::from_str(&lab.read("memory/invariants.json")).unwrap();
    let own = json!({"id": "DI-021", "label": "own", "statement": "Our own.", "severity": "low"});
    rules["design_invariants"].as_array_mut().unwrap().push(own);
    lab.write("memory/invariants.json", format!("{rules:#}"));
    assert_eq!(rule(&lab, "DI-021")["status"], "prose_only");
    lab.write("memory/constraints/own.feature", feature);
    lab
}

#[test]
fn a_rule_of_ones_own_applies_to_the_next_draft() {
    let lab = with_own_rule(OWN);
    assert_eq!(rule(&lab, "DI-021")["status"], "enforced");
    assert_eq!(refusing(&lab, "A wide swing", &["--set", "angle=30"]), ["DI-021"]);
    let draft = lab.propose("A small swing", &["--set", "angle=8"]);

    lab.write("memory/constraints/own.feature", OWN.replace("above 10", "above 5"));
    lab.refused(&["approve", &draft, "--yes"], "DI-021");
    lab.exits(1, &["rules"]);
    assert_eq!(rule(&lab, "DI-021")["status"], "failing", "its example of 10 no longer passes");
}

#[test]
fn a_step_that_is_not_understood_stops_every_write() {
    let lab = with_own_rule(&OWN.replace("is above", "is abov"));
    assert_eq!(lab.exits(1, &["check"])["overall"], "INCOMPLETE");
    let problem = &lab.exits(1, &["status"])["problems"][0];
    assert_eq!(
        [&problem["file"], &problem["line"]],
        [&json!("memory/constraints/own.feature"), &json!(6)]
    );
    assert!(string(&problem["message"]).contains("is above N"), "{problem}");
    assert_eq!(refusing(&lab, "The fit converged", &[]), ["contract"]);
    lab.refused(&["record", "--yes", "--summary", "The fit converged"], "own.feature:6");
    assert_eq!(lab.ok(&["primer"])["contract"], "INCOMPLETE");
}

#[test]
fn an_emptied_feature_file_is_warned_of_and_stops_nothing() {
    const FILE: &str = "memory/constraints/voice.feature";
    let lab = Lab::new();
    let warning = || {
        let checks = lab.ok(&["check"])["checks"].take();
        checks.as_array().unwrap().iter().find(|check| check["id"] == "CUS-007").cloned()
    };
    assert_eq!(warning(), None, "the starter's file of lists has no scenario, and is fine");
    for text in ["", "Feature: Voice\n\n  # Scenario: Later\n"] {
        lab.write(FILE, text);
        let warning = warning().unwrap();
        assert!(warning["status"] == "WARN" && string(&warning["message"]).ends_with(FILE));
        let rules = lab.command(&["rules"]).output().unwrap();
        assert!(rules.status.success() && String::from_utf8(rules.stderr).unwrap().contains(FILE));
        lab.record("The rod is rigid", &[]);
    }
}
