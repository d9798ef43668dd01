//! What a proposal may hold.

use serde_json::json;

use crate::support::{Lab, SOURCE, list, string};

#[test]
fn a_draft_cannot_claim_to_be_a_persons_an_approval_or_an_act() {
    let lab = Lab::new();
    let summary = json!({"summary": "Trust me"});
    for claim in [
        json!({"payload": {"summary": "Trust me", "source_agent": " Human"}}),
        json!({"payload": summary, "created_by": {"actor_id": "actor_tester", "actor_type": "human"}}),
        json!({"payload": summary, "record_kind": "approval", "status": "approved"}),
        json!({"payload": {"summary": "Trust me", "custody": {"act": "repair", "set_aside": null}}}),
    ] {
        lab.write("in.json", claim.to_string());
        let reply = lab.exits(1, &["propose", "in.json"]);
        assert_eq!(
            [&reply["status"], &reply["violations"][0]["rule"]],
            ["refused", "authorship"],
            "{claim}"
        );
    }
    assert_eq!(lab.ok(&["drafts"]), json!([]));
    assert!(list(&lab.ok(&["refusals"])).len() >= 4);
}

#[test]
fn lines_that_are_no_range_of_the_file_cannot_be_cited() {
    let lab = Lab::new();
    let hash = string(&lab.ok(&["diff", SOURCE])["registered_sha256"]);
    for (start, end) in [
        (json!(4), json!(3)),
        (json!(0), json!(1)),
        (json!("2"), json!("2")),
        (json!(2), json!(null)),
        (json!(5), json!(6)),
    ] {
        let reference = json!({
            "artifact_revision_id": format!("artifact_p@sha256:{hash}"),
            "locator": {"path": SOURCE, "start": start, "end": end},
            "verification_status": "unverified",
        });
        lab.write(
            "in.json",
            json!({"payload": {"summary": "A fit"}, "source_refs": [reference]}).to_string(),
        );
        assert_eq!(lab.exits(1, &["propose", "in.json"])["violations"][0]["rule"], "evidence");
    }
}

#[test]
fn options_lose_nothing_that_a_proposal_file_holds() {
    let lab = Lab::new();
    let base = lab.record("The rod is rigid", &[]);
    let payload = json!({"summary": "Slow", "tags": ["a", "b"]});
    lab.write("p.json", json!({"payload": payload}).to_string());
    let error = &lab.exits(2, &["propose", "p.json", "--set", "tags.0=c"])["error"];
    assert_eq!(error["message"], r#"setting tags.0 would lose ["a","b"]"#);
    for (key, option, value) in
        [("source_refs", "--cite", SOURCE), ("relations", "--rests-on", &base)]
    {
        lab.write("p.json", json!({"payload": payload, key: {"one": 1}}).to_string());
        lab.refused(&["propose", "p.json", option, value], &format!("{key} must be a list"));
    }
}

#[test]
fn a_source_ref_that_names_no_file_is_flagged_as_unchecked() {
    let lab = Lab::new();
    let reference = json!({
        "artifact_revision_id": format!("artifact_a@sha256:{}", "0".repeat(64)),
        "locator": {"kind": "line_range", "file": SOURCE, "start": 1, "end": 2},
        "verification_status": "integrity_verified",
    });
    let proposal = json!({"payload": {"summary": "Slow"}, "source_refs": [reference]});
    lab.write("p.json", proposal.to_string());
    let flags = lab.ok(&["propose", "p.json"])["flags"].take();
    assert!(string(&flags[0]["message"]).contains("nothing checked it"), "{flags}");
}
