//! Corrections, never edits.

use serde_json::json;

use super::foreign;
use crate::support::{Lab, list, with_reason};

fn fit(lab: &Lab) -> String {
    let values = [
        "fit.period_s=2.070",
        "fit.swings=[20,21]",
        "sound=true",
        "label=\"7\"",
        "serial=123456789012345678901",
    ];
    lab.record("A fit", &Vec::from_iter(values.into_iter().flat_map(|value| ["--set", value])))
}

#[test]
fn a_correction_reaches_nested_keys_and_keeps_types_and_digits() {
    let lab = Lab::new();
    let (id, before) = (fit(&lab), lab.ledger());
    let values = [
        "fit.period_s=2.00700",
        "fit.swings.1=22",
        "sound=false",
        "label=8",
        "serial=123456789012345678902",
    ];
    let sets = Vec::from_iter(values.into_iter().flat_map(|value| ["--set", value]));
    lab.decide(&[&["correct", &id[..16]], &sets[..]].concat());

    let shown = lab.show(&id);
    let (old, new) = (&shown["record"]["payload"], &shown["current"]["payload"]);
    assert_eq!((&shown["state"], &old["sound"]), (&json!("corrected"), &json!(true)));
    assert_eq!(
        json!([new["fit"]["swings"], new["sound"], new["label"]]),
        json!([[20, 22], false, "8"])
    );
    let text = lab.text(&["show", &id, "--json"]);
    assert!(
        text.contains("\"period_s\":2.00700") && text.contains("\"serial\":123456789012345678902")
    );
    assert!(lab.text(&["show", &id]).contains("corrected by Tester"));
    assert!(before.iter().all(|(path, old)| lab.read(path).starts_with(old)));
    lab.assert_whole();
}

#[test]
fn a_correction_that_makes_no_sense_writes_nothing() {
    let lab = Lab::new();
    let (id, before) = (fit(&lab), lab.ledger());
    for (value, code, words) in [
        ("fit.period_s=2,01", 2, "a number"),
        ("sound=yes", 2, "true or false"),
        ("fit.period=2", 1, "did you mean fit.period_s"),
        ("sound=true", 1, "already says that"),
        ("summary= ", 1, "cannot be blank"),
        ("sound", 2, "KEY=VALUE"),
    ] {
        let error = lab.exits(code, &with_reason(&["correct", &id, "--set", value])).to_string();
        assert!(error.contains(words), "{value}: {error}");
    }
    lab.exits(2, &["correct", &id, "--set", "sound=false", "--reason", " ", "--yes"]);
    assert_eq!(lab.ledger(), before);
}

#[test]
fn a_correction_can_itself_be_corrected() {
    let lab = Lab::new();
    let id = fit(&lab);
    let first = lab.decide(&["correct", &id, "--set", "fit.period_s=2.7"]);
    lab.decide(&["correct", &first, "--set", "corrected_value.period_s=2.007"]);
    lab.decide(&["correct", &first, "--set", "reason=A slip of the pen"]);
    let shown = lab.show(&id);
    assert_eq!(shown["current"]["payload"]["fit"]["period_s"], 2.007);
    assert_eq!(shown["history"][0]["reason"], "A slip of the pen");
    assert_eq!(list(&shown["corrections"]).len(), 2);
    lab.refused(&with_reason(&["withdraw", &first]), "correct the value again");
}

#[test]
fn a_clock_that_was_set_back_does_not_undo_a_correction() {
    let lab = Lab::new();
    let id = lab.record("A fit", &["--set", "n=1"]);
    for (now, value) in [("2031-01-01T00:00:00Z", "n=2"), ("2020-01-01T00:00:00Z", "n=3")] {
        let mut command = lab.command(&with_reason(&["correct", &id, "--set", value]));
        assert!(command.env("CUSTODY_NOW", now).output().unwrap().status.success());
    }
    assert_eq!(lab.show(&id)["current"]["payload"]["n"], 3);
    lab.assert_whole();
}

#[test]
fn a_legacy_event_can_be_corrected_and_withdrawn() {
    let lab = Lab::new();
    lab.append_foreign(&json!({
        "event_id": "evt 1", "date": "2025-11-16", "event_type": "observation",
        "status": "completed", "project": "pilot", "summary": "About 2.4 s",
    }));
    lab.decide(&["correct", "evt 1", "--set", "summary=About 2.0 s"]);
    assert_eq!(lab.show("evt 1")["current"]["summary"], "About 2.0 s");
    lab.refused(
        &with_reason(&["correct", "evt 1", "--set", "event_id=evt 2"]),
        "cannot be corrected",
    );
    lab.decide(&["withdraw", "evt 1"]);
    assert_eq!(lab.show("evt 1")["state"], "withdrawn");
    lab.assert_whole();
}

#[test]
fn a_foreign_amendment_that_misquotes_is_a_problem_until_it_is_withdrawn() {
    let lab = Lab::new();
    let id = lab.record("A fit", &["--set", "n=1"]);
    let payload = json!({"path": "/payload/n", "recorded_value": 5, "corrected_value": 6, "reason": "A slip"});
    let mut stray = foreign("amendment_stray", "amendment", payload);
    stray["relations"] = json!([{"type": "corrects", "target_id": id}]);
    lab.append_foreign(&stray);
    lab.problem("quotes a value that");
    assert_eq!(lab.show(&id)["current"]["payload"]["n"], 1);
    lab.decide(&["withdraw", "amendment_stray"]);
    lab.assert_whole();
    assert_eq!(lab.show(&id)["state"], "current");
}

#[test]
fn doubt_spreads_from_a_withdrawal_until_it_is_undone() {
    let lab = Lab::new();
    let base = lab.record("The period is 2.007 s", &["--cite", "runs/period.csv:4"]);
    let middle = lab.record("So g is 9.80", &["--rests-on", &base]);
    let top = lab.record("So the rig is sound", &["--rests-on", &middle]);
    let withdrawal = lab.decide(&["withdraw", &base]);
    assert_eq!(lab.assert_whole()["to_review"], json!([middle]));
    assert_eq!(list(&lab.ok(&["log", "--in-doubt"])).len(), 2);
    let tree = lab.show(&base)["resting"].take();
    assert_eq!(json!([tree[1]["record_id"], tree[1]["depth"]]), json!([top, 1]));
    lab.refused(&with_reason(&["withdraw", &base]), "already withdrawn");
    lab.refused(&with_reason(&["correct", &base, "--set", "summary=Other"]), "is withdrawn");

    lab.decide(&["withdraw", &withdrawal]);
    assert_eq!(lab.show(&base)["state"], "current");
    assert_eq!(lab.ok(&["log", "--in-doubt"]), json!([]));
}

#[test]
fn what_rested_on_a_superseded_record_can_be_reaffirmed() {
    let lab = Lab::new();
    let [old, new] = ["About 2 s", "It is 2.007 s"].map(|summary| lab.record(summary, &[]));
    let resting = lab.record("So g is near 10", &["--rests-on", &old]);
    lab.refused(&with_reason(&["supersede", &old, "--by", &old]), "cannot replace");
    lab.decide(&["supersede", &old, "--by", &new]);
    lab.refused(&with_reason(&["supersede", &new, "--by", &old]), "cannot replace");
    assert_eq!(lab.show(&old)["superseded_by"], json!([new]));
    assert_eq!(lab.assert_whole()["to_review"], json!([resting]));
    lab.decide(&["reaffirm", &resting]);
    assert_eq!(lab.assert_whole()["to_review"], json!([]));
}
