//! Damage stays local, `repair` keeps its bytes, and the index is never an authority.

use serde_json::{Value, json};

use super::{REGISTRY, foreign};
use crate::support::{Lab, list, string};

const INDEX: &str = ".custody/index.sqlite";

/// An archive with a record, that record's id, and its file and line.
fn recorded() -> (Lab, String, String, String) {
    let lab = Lab::new();
    let id = lab.record("The period is 2.007 s", &["--cite", "runs/period.csv:4"]);
    let (file, line) = lab.line_of(&id);
    (lab, id, file, line)
}

/// Repairs, and gives the entries of what was set aside.
fn repaired(lab: &Lab) -> Vec<Value> {
    let folder = string(&lab.ok(&["repair", "--yes"])["saved"][0]);
    lab.assert_whole();
    let entries = lab.read(&format!("{folder}/lines.jsonl"));
    entries.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_line_cut_short_is_one_problem_and_the_next_append_does_not_fuse_with_it() {
    let (lab, id, file, line) = recorded();
    let number = lab.read(&file).lines().count() + 1;
    lab.append(&file, &line[..70]);
    let problem = lab.problem("not a whole JSON line");
    assert_eq!((&problem["file"], &problem["line"]), (&json!(file), &json!(number)));
    let next = lab.record("Written after the stump", &[]);
    assert_eq!(lab.problem("not a whole JSON line")["line"], number);
    assert_eq!([&id, &next].map(|id| lab.show(id)["sealed"].take()), [true; 2]);

    lab.refused(&["repair"], "needs a person's confirmation");
    assert_eq!(repaired(&lab)[0]["text"], format!("{}\n", &line[..70]));
    assert!(lab.text(&["log"]).contains("1 damaged line set aside"));
    assert_eq!(lab.ok(&["repair", "--yes"])["committed"], json!([]));
}

#[test]
fn merge_markers_are_named_and_both_sides_load() {
    let (lab, _, file, _) = recorded();
    let [ours, theirs] =
        ["claim_ours", "claim_theirs"].map(|id| foreign(id, "claim", json!({"summary": id})));
    lab.append(&file, format!("<<<<<<< HEAD\n{ours}\n=======\n{theirs}\n>>>>>>> main\n"));
    let problems = lab.health()["problems"].to_string();
    assert_eq!(problems.matches("merge conflict").count(), 3, "{problems}");
    assert_eq!(
        ["claim_ours", "claim_theirs"].map(|id| lab.show(id)["state"].take()),
        ["current"; 2]
    );
    assert_eq!(repaired(&lab).len(), 3);
}

#[test]
fn the_same_line_twice_is_one_record_and_repair_drops_the_copy() {
    let (lab, id, file, line) = recorded();
    let (before, registry) = (lab.assert_whole(), lab.read(REGISTRY));
    lab.append(&file, &line);
    lab.append(REGISTRY, &registry);
    assert_eq!(lab.assert_whole(), before);
    let place = format!("{file}:{}", lab.read(&file).lines().count());
    let said = lab.text(&["verify"]);
    assert!(said.contains(&format!("2 ledger lines repeated, first at {place}")), "{said}");
    assert_eq!(repaired(&lab).len(), 2);
    assert!(!lab.text(&["verify"]).contains("repeated"));
    assert_eq!((lab.read(&file).matches(&line).count(), lab.read(REGISTRY)), (1, registry));
    assert_eq!(lab.show(&id)["evidence"], "intact");
}

#[test]
fn two_records_with_one_id_are_no_evidence_and_repair_keeps_the_sealed_one() {
    let (lab, id, file, line) = recorded();
    lab.write(&file, line.replace("2.007 s", "9 s") + &lab.read(&file));
    lab.problem("two different records");
    assert!(!lab.passes_gate(&id));
    assert_eq!(lab.show(&id)["evidence"], "in_doubt");
    assert_eq!(lab.ok(&["seal", "--yes"])["sealed"], 0);
    assert!(string(&repaired(&lab)[0]["text"]).contains("9 s"));
    assert_eq!(lab.show(&id)["evidence"], "intact");
}

#[test]
fn lines_past_the_limits_or_not_in_utf_8_are_problems_of_their_own() {
    let (lab, id, file, _) = recorded();
    lab.append(&file, format!("{}\n\"{}\"\n", "[".repeat(100_000), "x".repeat(16 << 20)));
    lab.append(&file, b"caf\xe9\n");
    let health = lab.exits(1, &["verify"]);
    assert_eq!(list(&health["problems"]).len(), 3);
    for (problem, words) in
        list(&health["problems"]).iter().zip(["64 deep", "longer than the limit", "not UTF-8"])
    {
        assert!(string(&problem["message"]).contains(words), "{problem}");
    }
    assert_eq!(lab.show(&id)["state"], "current");
}

#[test]
fn bytes_that_are_not_text_are_kept_as_hex() {
    let (lab, _, file, _) = recorded();
    lab.append(&file, b"caf\xe9\n");
    assert_eq!(repaired(&lab)[0]["hex"], "636166e90a");
}

#[test]
fn a_ledger_file_in_utf_16_is_named_and_not_appended_to() {
    let (lab, _, file, _) = recorded();
    let wide: Vec<u8> =
        format!("\u{feff}{}", lab.read(&file)).encode_utf16().flat_map(u16::to_le_bytes).collect();
    lab.write(&file, &wide);
    assert!(lab.health()["problems"].to_string().contains("UTF-16"));
    assert!(lab.exits(2, &["record", "--summary", "More", "--yes"]).to_string().contains("UTF-8"));
    lab.refused(&["repair", "--accept-loss", "--yes"], "UTF-16");
    assert_eq!(std::fs::read(lab.root.join(file)).unwrap(), wide);
}

#[test]
fn a_ledger_file_saved_as_an_array_or_pretty_printed_is_named_and_comes_back_from_git() {
    let (lab, id, file, _) = recorded();
    lab.commit();
    let original = lab.read(&file);
    let lines = Vec::from_iter(original.lines());
    let values = Vec::from_iter(lines.iter().map(|it| serde_json::from_str::<Value>(it).unwrap()));
    for (text, form) in [
        (format!("[{}]", lines.join(",")), "a JSON array"),
        (format!("[{}]", lines.join(",\r\n")), "a JSON array"),
        (format!("{:#}", json!(values)), "a JSON array"),
        (values.iter().map(|value| format!("{value:#}\n")).collect(), "pretty-printed JSON"),
    ] {
        lab.write(&file, text);
        let health = lab.health();
        let first = list(&health["problems"]).iter().find(|it| it["file"] == file).unwrap();
        assert!(string(&first["message"]).contains(&format!("saved as {form}")), "{first}");
        assert!(!health.to_string().contains("cut short"), "{health:#}");
    }
    repaired(&lab);
    assert_eq!(lab.show(&id)["evidence"], "intact");
}

#[test]
fn a_broken_draft_is_a_problem_that_repair_sets_aside() {
    let lab = Lab::new();
    let [good, bad] =
        ["The bob is brass", "Wide swings are slower"].map(|text| lab.propose(text, &[]));
    let file = format!("data/ingest-drafts/pending/{bad}.json");
    lab.write(&file, "{\n\"draft_id\": ");
    assert_eq!(lab.problem("not a whole draft")["line"], 2);
    lab.ok(&["approve", &good, "--yes"]);
    let folder = string(&lab.ok(&["repair", "--yes"])["saved"][0]);
    assert_eq!(lab.read(&format!("{folder}/{bad}.json")), "{\n\"draft_id\": ");
    lab.assert_whole();
}

#[test]
fn a_missing_stale_or_corrupt_index_changes_no_answer() {
    let (lab, id, ..) = recorded();
    let stale = lab.folded(INDEX);
    lab.decide(&["correct", &id, "--set", "summary=The period is 2.0070 s"]);
    lab.ok(&["status"]);
    // The log that follows is of no use with the stale file.
    lab.folded(INDEX);
    lab.record("The rod is steel", &[]);
    let answers = || (lab.assert_whole(), lab.ok(&["log"]));
    let right = answers();
    let mut scrambled = stale.clone();
    scrambled[8192..].fill(0xa5);
    for bytes in [&stale[..], &scrambled, &stale[..stale.len() / 2], b"not a database", b""] {
        lab.write(INDEX, bytes);
        assert_eq!(answers(), right);
    }
    lab.remove(".custody");
    assert_eq!(answers(), right);
    lab.write(INDEX, &scrambled);
    lab.record("A write finds its way too", &[]);
    lab.assert_whole();
}

#[test]
fn a_live_urm_lock_stops_writes_only_and_a_dead_one_stops_nothing() {
    const LOCK: &str = "data/ingest-drafts/pending/.commit.lock";
    let lab = Lab::new();
    let before = lab.ledger();
    let held_by = |pid: u32| {
        lab.write(LOCK, json!({"pid": pid, "started_at": "2026-03-02T09:00:00Z"}).to_string())
    };
    held_by(std::process::id());
    lab.assert_whole();
    lab.refused(&["record", "--summary", "Too early", "--yes"], "another program holds");
    assert!(lab.ledger() == before && lab.root.join(LOCK).exists());

    let mut ended =
        lab.command(&["--version"]).stdout(std::process::Stdio::null()).spawn().unwrap();
    ended.wait().unwrap();
    held_by(ended.id());
    lab.record("Its holder is dead", &[]);
    assert!(!lab.root.join(LOCK).exists());
}
