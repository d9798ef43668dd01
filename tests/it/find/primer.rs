//! What an agent loads first.

use serde_json::{Value, json};

use super::{approved, import, rule};
use crate::support::{Lab, column};

fn left_out<'a>(primer: &'a Value, rule: &str) -> &'a Value {
    let mut reasons = primer["left_out"].as_array().unwrap().iter();
    reasons.find(|reason| reason["rule"] == rule).unwrap_or_else(|| panic!("{primer:#}"))
}

#[test]
fn one_writer_cannot_fill_the_top_however_much_it_wrote() {
    let lab = Lab::new();
    let by = |agent: &str, summary: &str| json!({"source_agent": agent, "summary": summary});
    let others = ["agent-b", "agent-c", "agent-d"].map(|it| by(it, "A longer note on the period"));
    import(&lab, others.into_iter().chain((0..60).map(|_| by("agent-a", "Period"))));
    let primer = lab.ok(&["primer", "period", "--limit", "5"]);
    let writers = column(&primer["records"], "source_agent");
    assert_eq!(writers, ["agent-a", "agent-a", "agent-d", "agent-c", "agent-b"]);
    assert_eq!(left_out(&primer, "DI-013")["count"], 58);
    assert_eq!(primer["no_data"], json!(["DI-014"]));
    assert!(column(&primer["invariants"], "id").contains(&"DI-013".to_owned()));
}

#[test]
fn sessions_in_which_all_was_positive_get_two_places() {
    let lab = Lab::new();
    let write = |name: &str, summary: &str, affect: &str| {
        let (agent, affect) = (format!("agent-{name}"), format!("affect={affect}"));
        approved(&lab, summary, &["--agent", &agent, "--session", name, "--set", &affect])
    };
    let status = || rule(&lab, "DI-014")["status"].take();
    assert_eq!(status(), "no_data");
    let ids = ["a", "b", "c"].map(|name| write(name, "The period is steady", "positive"));
    assert_eq!(status(), "enforced");
    let primer = lab.ok(&["primer", "period"]);
    assert_eq!(
        (column(&primer["records"], "record_id").len(), &primer["no_data"]),
        (2, &json!([]))
    );
    assert_eq!(left_out(&primer, "DI-014")["count"], 1);

    write("a", "The clamp slipped", "negative");
    let records = column(&lab.ok(&["primer", "period"])["records"], "record_id");
    assert!(ids.iter().all(|id| records.contains(id)));
}

#[test]
fn only_current_values_of_the_production_tier_are_loaded() {
    let lab = Lab::new();
    let [kept, ended] = ["Damping is 0.031", "Damping is nil"].map(|it| lab.record(it, &[]));
    let musing = approved(&lab, "I wonder about damping", &["--set", "tier=scratch"]);
    lab.ok(&["correct", &kept, "--set", "summary=Damping is 0.013", "--reason", "A slip", "--yes"]);
    lab.ok(&["withdraw", &ended, "--reason", "A loose clamp", "--yes"]);
    for (context, by_recency) in [("damping", false), ("zebra", true), ("", true)] {
        let primer = lab.ok(&["primer", context]);
        assert_eq!(column(&primer["records"], "summary"), ["Damping is 0.013"]);
        assert_eq!(primer["records"][0]["state"], "corrected");
        assert_eq!(primer["by_recency"], by_recency);
        assert_eq!(left_out(&primer, "tier")["record_ids"], json!([musing]));
    }
    assert_eq!(left_out(&lab.ok(&["primer", "damping"]), "ended")["record_ids"], json!([ended]));
}

#[test]
fn the_budget_cuts_records_and_never_invariants() {
    let lab = Lab::new();
    import(
        &lab,
        (0..9).map(|n| json!({"source_agent": format!("agent-{n}"), "summary": "Period"})),
    );
    let size = |primer: &Value| ["invariants", "records"].map(|key| primer[key].to_string().len());
    let whole = lab.ok(&["primer", "period"]);
    let [invariants, records] = size(&whole);
    let budget = invariants + records / 2;
    let cut = lab.ok(&["primer", "period", "--budget", &budget.to_string()]);
    assert!(size(&cut).iter().sum::<usize>() <= budget);
    assert_eq!(
        (column(&cut["records"], "record_id").len(), &left_out(&cut, "budget")["count"]),
        (4, &json!(5))
    );
    assert_eq!(lab.ok(&["primer", "--budget", "0"])["invariants"], whole["invariants"]);
}
