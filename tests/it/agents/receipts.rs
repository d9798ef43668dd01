//! Committing a draft with a one-time receipt.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::client::Client;
use crate::support::terminal::Terminal;
use crate::support::{Lab, PERIOD, string};

const COMMIT: &str = "research_commit_ingest";
const STATE: &str = ".local/state/custody";

fn draft(client: &mut Client, summary: &str) -> Value {
    client.ok("memory_propose", json!({"summary": summary, "cite": "runs/period.csv:4"}))
}

fn issue(lab: &Lab, draft: &Value) -> String {
    string(
        &lab.ok(&["approve", &string(&draft["draft_id"]), "--receipt-only", "--yes"])["receipt_id"],
    )
}

fn with(draft: &Value, receipt: &str) -> Value {
    json!({"draft_id": draft["draft_id"], "draft_sha256": draft["draft_sha256"], "approval_receipt_id": receipt})
}

fn receipt_file(lab: &Lab) -> std::path::PathBuf {
    let only = |folder| fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
    only(only(lab.home.join(STATE).join("receipts")))
}

#[test]
fn a_receipt_commits_once_as_the_person_who_issued_it() {
    let lab = Lab::new();
    let mut client = lab.mcp(&[]);
    let draft = draft(&mut client, "The period is 2.007 s");
    lab.commit();
    let (before, receipt) = (lab.ledger(), issue(&lab, &draft));
    assert_eq!(lab.ledger(), before);
    let key = fs::metadata(lab.home.join(STATE).join("receipt.key")).unwrap();
    assert_eq!(key.permissions().mode() & 0o777, 0o600);
    lab.git(&["config", "user.name", "Other"]);
    assert_eq!(client.ok(COMMIT, with(&draft, &receipt))["status"], "committed");
    let approval = &lab.ok(&["show", &string(&draft["record_id"])])["approval"];
    assert_eq!((&approval["person"], &approval["unattended"]), (&json!("Tester"), &json!(true)));
    lab.ok(&["verify"]);
    client.fails(COMMIT, with(&draft, &receipt), "used already");
    lab.git(&["stash", "-uq"]);
    client.fails(COMMIT, with(&draft, &receipt), "used already");
}

#[test]
fn forged_borrowed_and_expired_receipts_write_nothing() {
    let lab = Lab::new();
    let mut client = lab.mcp(&[]);
    let [one, other] =
        ["The period is 2.007 s", "Five degrees is small"].map(|s| draft(&mut client, s));
    let (before, receipt) = (lab.ledger(), issue(&lab, &one));
    client.fails(COMMIT, with(&one, "receipt_000"), "not issued");
    client.fails(COMMIT, with(&other, &receipt), "another draft");

    let (path, genuine) = (receipt_file(&lab), fs::read_to_string(receipt_file(&lab)).unwrap());
    fs::write(&path, genuine.replace(r#""unattended": true"#, r#""unattended": false"#)).unwrap();
    client.fails(COMMIT, with(&one, &receipt), "not genuine");
    fs::write(&path, genuine).unwrap();

    let mut later = lab.command(&["mcp"]);
    later.env("CUSTODY_NOW", "2999-01-01T00:00:00Z");
    if cfg!(debug_assertions) {
        Client::start(later).initialized().fails(COMMIT, with(&one, &receipt), "expired");
    }
    lab.write("runs/period.csv", "changed\n");
    client.fails(COMMIT, with(&one, &receipt), "drifted");
    lab.refused(&["approve", &string(&other["draft_id"]), "--receipt-only", "--yes"], "drifted");
    assert_eq!(lab.ledger(), before);

    lab.write("runs/period.csv", PERIOD);
    lab.ok(&["approve", &string(&one["draft_id"]), "--yes"]);
    let (approved, reply) = (lab.ledger(), client.ok(COMMIT, with(&one, &receipt)));
    assert_eq!((&reply["status"], lab.ledger()), (&json!("already_approved"), approved));
}

#[test]
fn a_receipt_needs_as_much_of_a_person_as_an_approval() {
    let lab = Lab::new();
    let mut client = lab.mcp(&[]);
    let draft = draft(&mut client, "The period is 2.007 s");
    let (id, unattended) = (string(&draft["draft_id"]), issue(&lab, &draft));
    lab.write("custody.toml", "approval = \"signed\"\n");
    lab.refused(&["approve", &id, "--receipt-only", "--yes"], "no signature");
    client.fails(COMMIT, with(&draft, &unattended), "no signature");
    lab.write("custody.toml", "approval = \"terminal\"\n");
    lab.refused(&["approve", &id, "--receipt-only", "--yes"], "--yes does not count");
    client.fails(COMMIT, with(&draft, &unattended), "--yes does not count");

    let mut terminal = Terminal::open(&lab, &["approve", &id, "--receipt-only"], (120, 40), &[]);
    terminal.wait_for("[y/N]");
    terminal.press("y\r").wait_for("good once until");
    let screen = terminal.text();
    let receipt = screen.split_whitespace().find(|word| word.starts_with("receipt_")).unwrap();
    assert_eq!(client.ok(COMMIT, with(&draft, receipt))["status"], "committed");
}
