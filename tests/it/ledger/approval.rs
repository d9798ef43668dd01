//! Drafts, and a person's answer to them.

use serde_json::json;
use sha2::{Digest, Sha256};

use super::{SOURCE, list, with_reason};
use crate::support::terminal::Terminal;
use crate::support::{Lab, PERIOD, string};

#[test]
fn approving_one_draft_leaves_the_others_approvable() {
    let lab = Lab::new();
    let first = lab.propose("The period is 2.007 s at 5 degrees", &["--cite", "runs/period.csv:4"]);
    let second = lab.propose("Wide swings are slower", &["--cite", "runs/period.csv:2-5"]);
    let before = lab.ledger();
    for draft in [&second, &first[..12].to_owned()] {
        assert_eq!(lab.ok(&["approve", draft, "--yes"])["committed"].as_array().unwrap().len(), 1);
    }
    assert_eq!(lab.ok(&["drafts"]), json!([]));
    lab.refused(&["approve", &first, "--yes"], "already approved");
    assert!(before.iter().all(|(path, old)| lab.read(path).starts_with(old)));
}

#[test]
fn a_draft_whose_evidence_changed_says_why_it_is_blocked() {
    let lab = Lab::new();
    let draft = lab.propose("The period is 2.007 s", &["--cite", "runs/period.csv:4"]);
    lab.write("runs/period.csv", PERIOD.replace("2.0070", "2.0700"));
    lab.refused(&["approve", &draft, "--yes"], "runs/period.csv:4, which is drifted");
    lab.write("runs/period.csv", PERIOD);
    lab.ok(&["approve", &draft, "--yes"]);
}

fn pending_file(id: &str) -> String {
    format!("data/ingest-drafts/pending/{id}.json")
}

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
fn a_draft_that_changes_after_it_was_shown_is_not_approved() {
    let lab = Lab::new();
    let id = lab.propose("The period is 2.007 s", &[]);
    let (shown, before) = (string(&lab.ok(&["drafts"])[0]["draft_sha256"]), lab.ledger());
    let mut terminal = Terminal::open(&lab, &["approve", &id], (120, 40), &[]);
    terminal.wait_for("[y/N]");

    lab.replace(&pending_file(&id), "2.007", "9.007");
    lab.refused(&["approve", &id, "--yes"], "changed after it was prepared");
    // A writer who also redoes the digest gets no further.
    let unsigned =
        lab.read(&pending_file(&id)).replace(&format!("\"draft_sha256\":\"{shown}\","), "");
    let digest: String =
        Sha256::digest(unsigned.trim_end()).iter().map(|byte| format!("{byte:02x}")).collect();
    lab.replace(&pending_file(&id), &shown, &digest);
    lab.refused(&["approve", &id, "--sha256", &shown, "--yes"], "not the one that was shown");
    assert_eq!(terminal.press("y\r").exit_code(), 1);
    terminal.wait_for("has changed since it was shown");
    assert_eq!(lab.ledger(), before);
    lab.ok(&["approve", &id, "--sha256", &digest.to_uppercase(), "--yes"]);
}

#[test]
fn a_rejected_draft_is_kept_with_its_reason_and_stays_rejected() {
    let lab = Lab::new();
    let id = lab.propose("Mass matters", &[]);
    let text = lab.read(&pending_file(&id));
    lab.ok(&["reject", &id, "--reason", "Nothing is cited", "--yes"]);
    assert_eq!(lab.read(&format!("data/custody/decided/{id}.json")), text);
    lab.write(&pending_file(&id), text);
    lab.refused(&["approve", &id, "--yes"], "was rejected: Nothing is cited");
}

#[test]
fn yes_is_recorded_as_unattended_and_without_it_a_terminal_is_needed() {
    let lab = Lab::new();
    let draft = lab.propose("The bob is brass", &[]);
    lab.refused(&["approve", &draft], "there is no terminal");
    let id = string(&lab.ok(&["approve", &draft, "--yes"])["record_id"]);
    let approval = lab.show(&id)["approval"].take();
    assert_eq!(
        json!([approval["person"], approval["draft_id"], approval["unattended"]]),
        json!(["Tester", draft, true])
    );
    assert!(lab.notice("unattended").unwrap().ends_with(&id));
}

#[test]
fn at_the_terminal_level_only_a_person_at_one_writes_or_lowers_it() {
    let lab = Lab::new();
    let confirm = |arguments: &[&str], answer: &str| {
        let mut terminal = Terminal::open(&lab, arguments, (120, 40), &[]);
        terminal.wait_for("[y/N]");
        terminal.press(answer).exit_code()
    };
    lab.write("custody.toml", "approval = \"terminal\"\n");
    let draft = lab.propose("The bob is brass", &[]);
    lab.refused(&["approve", &draft, "--yes"], "--yes does not count");
    assert_eq!([confirm(&["approve", &draft], "\r"), confirm(&["approve", &draft], "y\r")], [1, 0]);

    lab.write("custody.toml", "");
    lab.refused(&["record", "--summary", "Slipped in", "--yes"], "--yes does not count");
    lab.refused(&["seal", "--yes"], "--yes does not count");
    assert_eq!(confirm(&["seal"], "y\r"), 0);
    lab.record("Allowed again", &[]);
}

#[test]
fn broken_rules_stop_every_write_and_no_read() {
    for (file, text) in [("mica.yaml", "layers: ["), ("custody.toml", "aproval = \"signed\"")] {
        let lab = Lab::new();
        let (id, draft) = (lab.record("A fit", &[]), lab.propose("The bob is brass", &[]));
        let before = lab.ledger();
        lab.write(file, text);
        lab.refused(&["approve", &draft, "--yes"], file);
        lab.refused(&["propose", "--summary", "More"], file);
        lab.refused(&with_reason(&["withdraw", &id]), file);
        assert_eq!((lab.show(&id)["state"].take(), lab.ledger()), (json!("current"), before));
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
