//! What a lexical search finds, and what it withholds.

use serde_json::json;

use super::{found, import};
use crate::support::{Lab, column, string};

const NOTES: &str =
    "# Rig\n\nThe bob is brass.\nThe clamp is steel.\n\n## Air\n\nA draught moved it.\n";

fn with_notes() -> Lab {
    let lab = Lab::new();
    lab.write("notes.md", NOTES);
    lab.ok(&["add", "notes.md", "--yes"]);
    lab
}

#[test]
fn any_text_is_a_query() {
    let lab = Lab::new();
    let table = [
        ("The fit has R² = 0.9985.", "0.9985"),
        ("The fit has R² = 0.9986.", "\"0.9986"),
        ("Check DI-EQA-001 failed", "DI-EQA-001"),
        ("Check DI-EQA-002 failed", "di-eqa-002*"),
        ("Measured in Ångström", "angstrom"),
        ("Le resume est faux", "RÉSUMÉ"),
        ("진자의 주기를 측정했다", "주기"),
        ("我们测量了摆的周期", "周期"),
        ("温度很高", "高"),
        ("The swings were timed", "NEAR(swinging AND -x) OR text:^'; DROP TABLE words; --"),
    ];
    import(&lab, table.map(|(summary, _)| json!({"summary": summary})));
    for (at, (_, query)) in table.iter().enumerate() {
        assert_eq!(found(&lab, query).first(), Some(&format!("observation_{at}")), "{query}");
    }
    assert_eq!(found(&lab, "0.9985").len(), 1);
    for nothing in ["\"", "*", "()", "🙂", "NOT", &"é".repeat(5000)] {
        assert_eq!(found(&lab, nothing), [""; 0], "{nothing}");
    }
    assert_eq!(lab.exits(2, &["search", " "])["error"]["code"], "usage");
    lab.exits(2, &["search", "fit", "--mode", "fuzzy"]);
}

#[test]
fn a_passage_leads_to_the_record_that_cites_the_very_lines() {
    let lab = with_notes();
    let id = lab.record("The weight is an alloy", &["--cite", "notes.md:3"]);
    let hit = &lab.ok(&["search", "brass"])[0];
    let expected = json!({
        "record_id": id, "kind": "observation", "summary": "The weight is an alloy",
        "path": "notes.md", "start": 3, "end": 3, "heading": "Rig",
        "snippet": "The bob is brass.", "state": "current", "evidence": "intact",
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(hit[key], *value, "{key}");
    }
    assert_eq!(found(&lab, "steel"), [""], "the next line is cited by no record");
    let hit = &lab.ok(&["search", "draught"])[0];
    assert_eq!(
        [&hit["start"], &hit["end"], &hit["heading"]],
        [&json!(6), &json!(8), &json!("Air")]
    );
    assert_eq!(found(&lab, "brass alloy"), [id], "found twice, listed once");
}

#[test]
fn a_corrected_value_is_gone_and_the_new_one_says_so() {
    let lab = Lab::new();
    let id = lab.record("Damping is 0.031", &["--set", "ratio=0.031"]);
    assert_eq!(found(&lab, "0.031"), [id.as_str()]);
    let change = ["--set", "summary=Damping is 0.013", "--set", "ratio=0.013"];
    lab.ok(&[&["correct", &id, "--reason", "0.031 was a slip", "--yes"], &change[..]].concat());
    assert_eq!(found(&lab, "0.031"), [""; 0]);
    let hits = lab.ok(&["search", "damping 0.013"]);
    assert_eq!(column(&hits, "state"), ["corrected"]);
    assert!(!hits.to_string().contains("0.031"));
    assert!(lab.text(&["search", "damping"]).contains("corrected"));
}

#[test]
fn ended_records_carry_their_state() {
    let lab = Lab::new();
    let [old, new, wrong] =
        ["Gravity is 9.7", "Gravity is 9.81", "Gravity is 12"].map(|it| lab.record(it, &[]));
    lab.ok(&["search", "gravity"]);
    lab.ok(&["supersede", &old, "--by", &new, "--reason", "More data", "--yes"]);
    lab.ok(&["withdraw", &wrong, "--reason", "A loose clamp", "--yes"]);
    let hit = &lab.ok(&["search", "9.7"])[0];
    assert_eq!([&hit["state"], &hit["superseded_by"]], [&json!("superseded"), &json!([new])]);
    assert_eq!(lab.ok(&["search", "gravity 12"])[0]["state"], "withdrawn");
}

#[test]
fn ids_are_found_and_approvals_are_not() {
    let lab = Lab::new();
    let id = lab.record("The clamp is steel", &[]);
    lab.record("Another observation", &[]);
    for query in [&id, &id[..id.len() - 3], &format!("see {id}, please")] {
        assert_eq!(found(&lab, query)[0], id, "{query}");
    }
    let approval = string(&lab.show(&id)["record"]["approval_refs"][0]);
    assert_eq!(found(&lab, &approval), [""; 0]);
}

#[test]
fn a_drifted_file_is_withheld_until_it_is_put_back() {
    for indexed_before in [true, false] {
        let lab = with_notes();
        let id = lab.record("The weight is an alloy", &["--cite", "notes.md:3"]);
        if indexed_before {
            assert_eq!(found(&lab, "brass"), [id.as_str()]);
        }
        lab.write("notes.md", NOTES.replace("steel", "rusty"));
        assert_eq!(found(&lab, "brass steel rusty draught"), [""; 0]);
        let hit = &lab.ok(&["search", "alloy"])[0];
        assert_eq!([&hit["evidence"], &hit["heading"]], [&json!("in_doubt"), &json!(null)]);
        assert_eq!(column(&lab.ok(&["search", "2.0099"]), "path"), ["runs/period.csv"]);
        lab.write("notes.md", NOTES);
        assert_eq!(found(&lab, "brass"), [id]);
    }
}

#[test]
fn passages_follow_a_source_that_is_accepted_moved_and_retired() {
    let lab = with_notes();
    let id = lab.record("The weight is an alloy", &["--cite", "notes.md:3"]);
    lab.ok(&["search", "brass"]);
    let revised = format!("A preface.\n\n{}", NOTES.replace("draught", "breeze"));
    lab.write("notes.md", &revised);
    lab.ok(&["accept", "notes.md", "--reason", "A preface", "--yes"]);
    assert_eq!((found(&lab, "draught").len(), found(&lab, "breeze").len()), (0, 1));
    lab.remove("notes.md");
    lab.write("rig.md", &revised);
    lab.ok(&["move", "notes.md", "rig.md", "--yes"]);
    let hits = lab.ok(&["search", "brass"]);
    assert_eq!(
        (column(&hits, "record_id"), column(&hits, "path")),
        (vec![id], vec!["rig.md".into()])
    );
    assert_eq!(hits[0]["start"], 5);
    lab.ok(&["retire", "rig.md", "--reason", "Out of date", "--yes"]);
    assert_eq!(found(&lab, "brass"), [""; 0]);
}

#[test]
fn a_status_keeps_only_its_records() {
    let lab = with_notes();
    let id = lab.record("The weight is an alloy", &["--cite", "notes.md:3"]);
    let status = string(&lab.show(&id)["record"]["status"]);
    let with =
        |status| column(&lab.ok(&["search", "brass draught", "--status", status]), "record_id");
    assert_eq!((with(&status), with("refuted")), (vec![id], vec![]));
}

#[test]
fn common_words_bury_no_rare_one() {
    let lab = Lab::new();
    let common = (0..700).map(|n| json!({"summary": format!("The sensor gave reading {n}")}));
    let rare = ["The sensor hums", "The fan hums"].map(|summary| json!({"summary": summary}));
    import(&lab, rare.into_iter().chain(common));
    let hits = found(&lab, "sensor reading hums");
    assert!(hits.len() == 10 && hits[..2].contains(&"observation_0".to_owned()));
    assert_eq!(lab.ok(&["search", "sensor", "--limit", "9999"]).as_array().unwrap().len(), 701);
}

#[test]
fn escapes_in_a_source_are_spelled_out() {
    let lab = Lab::new();
    lab.write("log.txt", "alarm \x1b[2J\u{202e} raised\n");
    lab.ok(&["add", "log.txt", "--yes"]);
    assert!(lab.text(&["search", "alarm"]).contains(r"alarm \x1b[2J\u{202e} raised"));
}
