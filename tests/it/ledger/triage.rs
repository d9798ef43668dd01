//! From an alert to a decision: `diff`, `restore`, `accept`, `move` and `retire`.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::{Lab, PERIOD, SOURCE, list, string, with_reason};

/// One record for each of these lines of the source.
fn citing<const N: usize>(lab: &Lab, lines: [&str; N]) -> [String; N] {
    lines.map(|lines| {
        lab.record(&format!("Lines {lines}"), &["--cite", &format!("{SOURCE}:{lines}")])
    })
}

fn fate(drift: &Value, id: &str) -> Value {
    let cited = list(&drift["citations"]).iter().find(|cited| cited["record_id"] == id).unwrap();
    json!([cited["state"], cited["start"]])
}

#[test]
fn accepting_carries_what_stayed_and_never_launders_what_changed() {
    let lab = Lab::new();
    let [same, moved, changed, doubled] = citing(&lab, ["1", "3", "4", "5"]);
    lab.write(
        SOURCE,
        "angle,period\n0,2.0060\n1,2.0061\n2,2.0062\n5,2.0700\n10,2.0099\n10,2.0099\n",
    );
    assert_eq!(list(&lab.health()["alerts"][0]["cited_by"]).len(), 4);
    let drift = lab.exits(1, &["diff", SOURCE]);
    let fates = [&same, &moved, &changed, &doubled].map(|id| fate(&drift, id));
    assert_eq!(
        json!(fates),
        json!([["unchanged", 1], ["moved", 4], ["changed", 4], ["unknown", 5]])
    );

    lab.decide(&["accept", SOURCE]);
    let evidence = || [&same, &moved, &changed, &doubled].map(|id| lab.show(id)["evidence"].take());
    assert_eq!(evidence(), ["intact", "intact", "in_doubt", "in_doubt"]);
    assert_eq!(lab.show(&moved)["citations"][0]["excerpt"]["lines"], json!(["2,2.0062"]));

    lab.append(SOURCE, "20,2.0214\n");
    lab.decide(&["accept", SOURCE]);
    assert_eq!(list(&lab.assert_whole()["to_review"]).len(), 2);
    lab.decide(&[
        "correct",
        &changed,
        "--set",
        "summary=It is 2.07 s",
        "--cite",
        "runs/period.csv:5",
    ]);
    lab.decide(&["reaffirm", &doubled, "--cite", "runs/period.csv:6"]);
    assert_eq!(evidence(), ["intact"; 4]);
    let history = lab.ok(&["diff", SOURCE])["history"].take();
    let steps = Vec::from_iter(list(&history).iter().map(|step| json!([step["act"], step["by"]])));
    assert_eq!(
        json!(steps),
        json!([["registered", "Tester"], ["accepted", "Tester"], ["accepted", "Tester"]])
    );
}

#[test]
fn what_is_accepted_is_the_revision_that_was_shown() {
    let lab = Lab::new();
    lab.refused(&with_reason(&["accept", SOURCE]), "already matches");
    lab.append(SOURCE, "20,2.0214\n");
    let shown = string(&lab.exits(1, &["diff", SOURCE])["current_sha256"]);
    lab.append(SOURCE, "30,2.0410\n");
    lab.refused(&with_reason(&["accept", SOURCE, "--sha256", &shown]), "changed again");
}

#[test]
fn restore_saves_what_it_replaces_and_keeps_the_permissions() {
    let lab = Lab::new();
    let path = lab.root.join(SOURCE);
    lab.write(SOURCE, "an afternoon's work\n");
    std::fs::set_permissions(&path, PermissionsExt::from_mode(0o640)).unwrap();
    let saved = string(&lab.ok(&["restore", SOURCE, "--yes"])["saved"][0]);
    assert_eq!([lab.read(SOURCE), lab.read(&saved)], [PERIOD, "an afternoon's work\n"]);
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);

    lab.remove("runs");
    assert_eq!(lab.alert(), "missing");
    lab.ok(&["restore", "runs", "--yes"]);
    lab.assert_whole();
}

#[test]
fn a_fresh_clone_finds_the_registered_bytes_in_git_under_an_earlier_name() {
    let lab = Lab::new();
    let [id] = citing(&lab, ["4"]);
    lab.commit();
    lab.rename(SOURCE, "period.csv");
    lab.write("period.csv", format!("# seconds\n{PERIOD}"));
    lab.refused(&["move", SOURCE, "period.csv", "--yes"], "--edited");
    lab.ok(&["move", SOURCE, "period.csv", "--edited", "--yes"]);
    lab.commit();

    let clone = lab.cloned();
    assert_eq!(fate(&clone.exits(1, &["diff", "period.csv"]), &id), json!(["moved", 5]));
    clone.ok(&["restore", "period.csv", "--yes"]);
    assert_eq!(clone.read("period.csv"), PERIOD);
}

#[test]
fn without_good_registered_bytes_nothing_is_guessed() {
    let lab = Lab::new();
    let [id] = citing(&lab, ["4"]);
    lab.append(SOURCE, "20,2.0214\n");
    lab.write(&lab.files(".custody/revisions")[0], "damaged");
    assert_eq!(fate(&lab.exits(1, &["diff", SOURCE]), &id), json!(["unknown", 4]));
    lab.refused(&["restore", SOURCE, "--yes"], "neither kept here nor in git");
    assert_eq!(lab.ok(&with_reason(&["accept", SOURCE]))["in_doubt"], json!([id]));
}

#[test]
fn a_binary_file_gets_sizes_and_hashes() {
    let lab = Lab::new();
    lab.write("scan.bin", [0, 159, 0, 1, 2, 255]);
    lab.ok(&["add", "scan.bin", "--yes"]);
    lab.append("scan.bin", [0]);
    let drift = lab.exits(1, &["diff", "scan.bin"]);
    let found =
        json!([drift["kind"], drift["diff"], drift["registered_size"], drift["current_size"]]);
    assert_eq!(found, json!(["appended", null, 6, 7]));
}

#[test]
fn a_renamed_folder_is_offered_and_recorded_as_one_move_and_can_move_back() {
    let lab = Lab::new();
    lab.write("runs/deep/more.csv", "1\n");
    lab.ok(&["add", "runs", "--yes"]);
    let [id] = citing(&lab, ["4"]);
    lab.refused(&["move", "runs", "old/runs", "--yes"], "does not exist");
    for (from, to) in [("runs", "old/runs"), ("old/runs", "runs")] {
        lab.rename(from, to);
        assert_eq!(lab.health()["alerts"][0]["path"], format!("{from}/period.csv"));
        assert_eq!(
            lab.exits(1, &["diff", &format!("{from}/deep/more.csv")])["moved"],
            json!([from, to])
        );
        lab.ok(&["move", from, to, "--yes"]);
        assert_eq!(lab.assert_whole()["sources"]["total"], 2);
        let shown = lab.show(&id);
        assert_eq!(
            [&shown["evidence"], &shown["citations"][0]["path"]],
            ["intact", &format!("{to}/period.csv")]
        );
    }
}

#[test]
fn retiring_ends_the_alert_and_leaves_its_records_in_doubt() {
    let lab = Lab::new();
    let [id] = citing(&lab, ["4"]);
    lab.remove(SOURCE);
    lab.decide(&["retire", SOURCE]);
    let health = lab.assert_whole();
    assert_eq!((&health["sources"]["total"], &health["to_review"]), (&json!(0), &json!([id])));
    lab.refused(&with_reason(&["reaffirm", &id]), "no longer a source");

    lab.write(SOURCE, PERIOD.replace("2.0070", "2.0700"));
    lab.refused(&["propose", "--summary", "A fit", "--cite", "runs/period.csv:4"], "retired");
    lab.ok(&["add", SOURCE, "--yes"]);
    assert_eq!(lab.assert_whole()["to_review"], json!([id]));
}
