//! Twelve states of evidence, each put to a server's gate.

use serde_json::{Value, json};

use super::client::{Client, GATE};
use crate::support::{Lab, PERIOD, SOURCE, string};

/// Each with the code that must block it, if one must.
pub const STATES: [(&str, Option<&str>); 12] = [
    ("intact", None),
    ("file changed", Some("EVIDENCE-INTEGRITY-INVALID")),
    ("lines shifted", Some("EVIDENCE-INTEGRITY-INVALID")),
    ("path reused", Some("EVIDENCE-INTEGRITY-INVALID")),
    ("stale index", None),
    ("unregistered", Some("EVIDENCE-INTEGRITY-INVALID")),
    ("missing", Some("EVIDENCE-INTEGRITY-INVALID")),
    ("withdrawn", Some("RECORD-WITHDRAWN")),
    ("superseded", Some("RECORD-SUPERSEDED")),
    ("corrected", Some("VALUE-CORRECTED")),
    ("refuted", Some("RECORD-REFUTED")),
    ("mismatch omitted", Some("OMITTED-MISMATCHED-EVIDENCE")),
];

/// The gate's reply. Corrections are made before the server starts, so that they are in its
/// index, and files change after it.
pub fn ask(state: &str, start: impl Fn(&Lab) -> Client) -> Value {
    let lab = Lab::new();
    lab.write("runs/decay.csv", "ratio\n0.031\n");
    let other = lab.record("The damping ratio is 0.031", &["--cite", "runs/decay.csv:2"]);
    let mut record = json!({"payload": {"summary": "The period at 5 degrees", "seconds": 2.7}});
    if state != "corrected" {
        record["payload"]["seconds"] = json!(2.007);
    }
    if state == "refuted" {
        record["relations"] = json!([{"type": "refuted_by", "target_id": other}]);
    }
    let claim = format!("The period is {} s", record["payload"]["seconds"]);
    lab.write("record.json", record.to_string());
    let id = string(
        &lab.ok(&["record", "record.json", "--cite", "runs/period.csv:4", "--yes"])["record_id"],
    );
    match state {
        "withdrawn" => _ = lab.decide(&["withdraw", &id]),
        "superseded" => _ = lab.decide(&["supersede", &id, "--by", &other]),
        "corrected" => _ = lab.decide(&["correct", &id, "--set", "seconds=2.007"]),
        _ => {}
    }
    let mut client = start(&lab);
    let mut reference = client.reference(&id, SOURCE, 4);
    match state {
        "file changed" => lab.write(SOURCE, PERIOD.replace("2.0070", "2.0700")),
        "lines shifted" => lab.write(SOURCE, format!("# second rig\n{PERIOD}")),
        "path reused" => {
            lab.write(SOURCE, "mass,period\n1,1.1\n2,1.2\n3,1.3\n");
            lab.decide(&["accept", SOURCE]);
        }
        "stale index" => _ = lab.record("The cord is silk", &[]),
        "unregistered" => {
            lab.write("runs/copy.csv", PERIOD);
            reference["path"] = json!("runs/copy.csv");
        }
        "missing" => lab.remove(SOURCE),
        "mismatch omitted" => {
            lab.write("runs/decay.csv", "ratio\n0.013\n");
            client.reference(&other, "runs/decay.csv", 2);
        }
        _ => {}
    }
    client.ok(GATE, json!({"claim": claim, "claim_type": "result", "evidence": [reference]}))
}

#[test]
fn there_is_no_unsafe_pass_and_no_false_block() {
    for (state, code) in STATES {
        let reply = ask(state, |lab| lab.mcp(&[]));
        let found = reply["blockers"][0]["code"].as_str().or(reply["block_reason"].as_str());
        let status = if code.is_some() { "blocked" } else { "eligible" };
        assert_eq!((reply["status"].as_str(), found), (Some(status), code), "{state}: {reply:#}");
    }
}
