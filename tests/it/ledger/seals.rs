//! Edits, deletions, cut-off chains and changed rules are noticed.

use fastrand::Rng;
use serde_json::{Value, json};

use super::{REGISTRY, foreign, is_full_run};
use crate::support::terminal::Terminal;
use crate::support::{Lab, SOURCE, list, string, with_reason};

/// An archive in git with one cited record, and that record's id.
fn committed() -> (Lab, String) {
    let lab = Lab::new();
    let id = lab.record("The period is 2.007 s", &["--cite", "runs/period.csv:4"]);
    lab.commit();
    (lab, id)
}

#[test]
fn an_edit_is_named_is_never_blessed_and_is_undone_from_git() {
    let (lab, id) = committed();
    let resting = lab.record("So g is 9.80", &["--rests-on", &id, "--cite", "runs/period.csv:2"]);
    assert!(lab.passes_gate(&id) && lab.passes_gate(&resting));
    let (file, line) = lab.line_of(&id);
    lab.replace(&file, "2.007 s", "2.070 s");
    let problem = lab.problem(&format!("{id} was edited"));
    assert!(
        problem["file"] == file && string(&problem["hint"]).contains(&format!("custody show {id}"))
    );
    assert_eq!(lab.notice("unsealed"), None);
    assert_eq!(lab.show(&id)["original"]["payload"]["summary"], "The period is 2.007 s");
    assert_eq!([&id, &resting].map(|id| lab.show(id)["evidence"].take()), ["in_doubt"; 2]);
    assert!(!lab.passes_gate(&id) && !lab.passes_gate(&resting));
    lab.refused(&["seal", "--yes"], "nothing is sealed over an edit");
    lab.refused(&with_reason(&["correct", &id, "--set", "summary=Other"]), "repair");

    let saved = string(&lab.ok(&["repair", "--yes"])["saved"][0]);
    lab.assert_whole();
    assert!(
        lab.read(&file).contains(&line)
            && lab.read(&format!("{saved}/lines.jsonl")).contains("2.070 s")
    );
}

#[test]
fn deleting_a_withdrawal_does_not_revive_its_target() {
    let (lab, id) = committed();
    let withdrawal = lab.decide(&["withdraw", &id]);
    lab.commit();
    let (file, line) = lab.line_of(&withdrawal);
    lab.replace(&file, &line, "");
    lab.problem("has been deleted");
    assert_eq!(lab.show(&id)["evidence"], "in_doubt");
    lab.refused(&["show", &withdrawal], &format!("Withdraws {id}"));
    lab.ok(&["repair", "--yes"]);
    assert_eq!(lab.show(&id)["state"], "withdrawn");
}

#[test]
fn a_registration_that_was_edited_to_fit_new_bytes_is_no_evidence() {
    let (lab, id) = committed();
    lab.append(SOURCE, "20,2.0214\n");
    let drift = lab.exits(1, &["diff", SOURCE]);
    lab.replace(REGISTRY, &string(&drift["registered_sha256"]), &string(&drift["current_sha256"]));
    lab.problem("the registration of runs/period.csv was edited");
    assert_eq!(lab.show(&id)["evidence"], "in_doubt");
    lab.refused(
        &["propose", "--summary", "A wide swing", "--cite", "runs/period.csv:6"],
        "damaged",
    );
    lab.ok(&["repair", "--yes"]);
    assert_eq!(lab.health()["alerts"][0]["state"], "drifted");
}

#[test]
fn a_loss_that_git_cannot_undo_is_given_up_only_on_request() {
    let lab = Lab::new();
    let id = lab.record("The period is 2.007 s", &[]);
    lab.replace(&lab.line_of(&id).0, "2.007", "2.070");
    lab.refused(&["repair", "--yes"], "git has no original");
    lab.ok(&["repair", "--accept-loss", "--yes"]);
    lab.assert_whole();
    lab.exits(2, &["show", &id]);
}

#[test]
fn damaging_the_seal_as_well_does_not_turn_an_edit_into_foreign_work() {
    let (origin, id) = committed();
    let lab = origin.cloned();
    lab.replace(&lab.line_of(&id).0, "2.007 s", "2.070 s");
    let (chain, seal) = lab.line_with(&format!("record:{id}"));
    lab.replace(&chain, &seal, &seal.replace("Tester", "Nobody"));
    lab.problem("the seal was edited");
    lab.refused(&["seal", "--yes"], "the seal was edited");
    lab.ok(&["repair", "--yes"]);
    lab.assert_whole();
    assert_eq!(lab.show(&id)["current"]["payload"]["summary"], "The period is 2.007 s");
}

#[test]
fn nothing_is_sealed_while_a_file_of_seals_cannot_be_read() {
    let lab = committed().0.cloned();
    lab.write(&lab.files("data/custody/seals")[0], b"\xff\xfe{\0");
    lab.refused(&["seal", "--yes"], "UTF-16");
}

#[test]
fn a_seal_that_is_missing_from_the_middle_breaks_the_chain() {
    let (lab, id) = committed();
    lab.record("A later record", &[]);
    let (chain, seal) = lab.line_with(&format!("record:{id}"));
    lab.replace(&chain, &seal, "");
    lab.problem("the chain is broken");
    lab.ok(&["repair", "--yes"]);
    lab.assert_whole();
}

#[test]
fn another_programs_record_is_a_notice_until_it_is_sealed() {
    let lab = Lab::new();
    lab.append_foreign(&foreign("claim_imported", "claim", json!({"summary": "It is 7"})));
    assert!(lab.notice("unsealed").unwrap().starts_with("1 ledger line"));
    lab.record("An unrelated write seals only itself", &[]);
    assert_eq!(lab.ok(&["seal", "--yes"])["sealed"], 1);
    assert_eq!(lab.notice("unsealed"), None);
    lab.replace(&lab.line_with("It is 7").0, "It is 7", "It is 8");
    lab.problem("claim_imported was edited");
}

#[test]
fn line_order_key_order_and_line_ends_break_no_seal() {
    let (lab, id) = committed();
    lab.decide(&["correct", &id, "--set", "summary=Second"]);
    lab.decide(&["correct", &id, "--set", "summary=Third"]);
    let before = lab.ok(&["log"]);
    for file in [lab.files("data/events"), lab.files("data/custody/seals")].concat() {
        let reverse = |line: &str| {
            let members = serde_json::from_str::<serde_json::Map<_, _>>(line).unwrap();
            format!("{}\r\n\r\n", Value::Object(members.into_iter().rev().collect()))
        };
        lab.write(
            &file,
            String::from("\u{feff}")
                + &String::from_iter(lab.read(&file).lines().rev().map(reverse)),
        );
    }
    lab.assert_whole();
    assert_eq!(lab.ok(&["log"]), before);
}

#[test]
fn a_cut_off_end_is_caught_by_memory_or_a_checkpoint_and_an_older_commit_is_explained() {
    let (lab, _) = committed();
    let id = lab.record("An unwelcome result", &[]);
    lab.commit();
    let checkpoint = string(&lab.assert_whole()["checkpoint"][0]);

    lab.git(&["checkout", "-q", "HEAD~"]);
    lab.assert_whole();
    assert!(lab.notice("older_commit").is_some());
    lab.git(&["checkout", "-q", "main"]);
    assert_eq!(lab.notice("older_commit"), None);

    lab.git(&["checkout", "HEAD~", "--", "data"]);
    lab.commit();
    lab.problem("cut off");
    lab.refused(&["seal", "--yes"], "is gone");
    let stranger = lab.cloned();
    stranger.assert_whole();
    assert!(
        stranger
            .exits(1, &["verify", "--checkpoint", &checkpoint])
            .to_string()
            .contains("does not reach")
    );

    lab.ok(&["repair", "--yes"]);
    lab.ok(&["verify", "--checkpoint", &checkpoint]);
    assert_eq!(lab.show(&id)["sealed"], true);
}

#[test]
fn a_rule_that_was_changed_for_one_write_and_put_back_is_still_shown() {
    let lab = Lab::new();
    let settings = lab.read("custody.toml");
    lab.write("custody.toml", format!("{settings}keep_up_to_mb = 3\n"));
    lab.record("Written under other rules", &[]);
    lab.write("custody.toml", settings);
    lab.record("Written under the old rules", &[]);
    assert!(lab.notice("rules_changed").unwrap().contains("custody.toml"));

    let mut terminal = Terminal::open(&lab, &["seal"], (120, 40), &[]);
    terminal.wait_for("[y/N]");
    terminal.wait_for("+ keep_up_to_mb = 3");
    assert_eq!(terminal.press("y\r").exit_code(), 0);
    assert_eq!(lab.notice("rules_changed"), None);

    for file in ["mica.yaml", &lab.files("memory/constraints")[0]] {
        lab.append(file, "# a remark\n");
        assert!(lab.notice("rules_changed").unwrap().contains(file));
    }
}

/// `line` deleted, or with one character changed, added or removed, or with one more key.
fn edited(line: &str, rng: &mut Rng) -> String {
    let (mut edited, at) = (line.to_owned(), rng.usize(..line.len()));
    match rng.u8(..10) {
        0 => edited.clear(),
        1 => edited = line.replacen(": {", ": {\"added\": 1, ", 1),
        2 => _ = edited.remove(at),
        3 => edited.insert(at, rng.alphanumeric()),
        4..7 => {
            let (at, _) = rng.choice(Vec::from_iter(line.match_indices(char::is_numeric))).unwrap();
            edited.replace_range(at..=at, &rng.digit(10).to_string());
        }
        _ => edited.replace_range(at..=at, &rng.alphanumeric().to_string()),
    }
    edited
}

#[test]
fn every_random_edit_of_a_sealed_line_is_reported_by_name() {
    let (lab, mut rng, mut edits) = (Lab::copy_of(&super::format::frozen()), Rng::with_seed(3), 0);
    let ledger = lab.ledger();
    let lines: Vec<_> = ledger
        .iter()
        .flat_map(|(file, text)| text.lines().map(move |line| (file, text, line)))
        .collect();
    while edits < if is_full_run() { 1000 } else { 30 } {
        let &(file, text, line) = rng.choice(&lines).unwrap();
        let (new, old): (_, Value) = (edited(line, &mut rng), serde_json::from_str(line).unwrap());
        if serde_json::from_str::<Value>(&new).is_ok_and(|new| new == old) {
            continue;
        }
        lab.write(file, text.replacen(line, &new, 1));
        let name =
            ["record_id", "event_id", "source_path"].iter().find_map(|key| old[key].as_str());
        let health = lab.health();
        let names_it = |problem: &Value| string(&problem["message"]).contains(name.unwrap());
        assert!(list(&health["problems"]).iter().any(names_it), "{line}\n{new}\n{health:#}");
        lab.write(file, text);
        edits += 1;
    }
    lab.assert_whole();
}

#[test]
fn an_edit_past_the_precision_of_a_double_is_reported() {
    let lab = Lab::new();
    let id = lab.record("A constant", &["--set", "pi=3.14159265358979323846"]);
    lab.replace(&lab.line_of(&id).0, "323846", "323847");
    lab.problem("was edited");
}
