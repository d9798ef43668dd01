//! Today's rules over yesterday's records.

use serde_json::json;

use super::{approved, import};
use crate::support::{Lab, column};

#[test]
fn the_audit_counts_by_agent_and_a_correction_clears_a_finding() {
    let lab = Lab::new();
    let table = [
        ("agent-a", "The maintainer decided to drop run 3"),
        ("agent-a", "The solver decided to halve the step"),
        ("harvest-auto", "The user prefers short reports"),
        ("agent-b", "The fit converged"),
        ("agent-b", "The fit converged"),
        ("agent-b", "The fit converged"),
    ];
    import(&lab, table.map(|(agent, summary)| json!({"source_agent": agent, "summary": summary})));
    approved(&lab, "The user likes tables", &["--agent", "harvest-auto"]);
    let audit = lab.exits(1, &["audit"]);
    assert_eq!([&audit["sampled"], &audit["contaminated"]], [7, 3]);
    assert_eq!(column(&audit["findings"], "rule"), ["DI-009", "DI-010", "DI-011"]);
    assert_eq!(
        column(&audit["findings"], "record_id"),
        ["observation_0", "observation_2", "observation_5"]
    );
    assert_eq!(audit["by_agent"]["agent-a"]["rate"], 0.5);
    assert_eq!(audit["by_kind"]["observation"]["interval"], json!([0.1582, 0.7495]));
    assert!(lab.text(&["audit"]).contains("3 of 7 records contaminated"));

    lab.decide(&["correct", "observation_0", "--set", "summary=Run 3 is dropped"]);
    lab.decide(&["withdraw", "observation_2", "observation_3"]);
    assert_eq!(lab.ok(&["audit"])["rate"], 0.0);
}

#[test]
fn a_seed_draws_the_same_sample_each_time() {
    let lab = Lab::new();
    import(&lab, (0..40).map(|n| json!({"source_agent": "me", "summary": format!("Run {n}")})));
    let drawn = |more: &[&str]| {
        column(&lab.exits(1, &[&["audit"], more].concat())["findings"], "record_id")
    };
    assert_eq!((drawn(&[]).len(), drawn(&["--all"]).len()), (30, 40));
    let [one, again, other] = ["1", "1", "2"].map(|seed| drawn(&["--sample", "5", "--seed", seed]));
    assert!(one.len() == 5 && one == again && one != other);
    lab.exits(2, &["audit", "--sample", "0"]);
}

#[test]
fn without_whole_rules_nothing_is_called_clean() {
    let lab = Lab::new();
    lab.record("The clamp is steel", &[]);
    lab.write(
        "memory/constraints/own.feature",
        "Feature: Ours\n  Scenario: Odd\n    When pigs fly\n",
    );
    assert_eq!(lab.exits(2, &["audit"])["error"]["code"], "contract");
}
