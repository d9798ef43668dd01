//! The search index is derived: nothing that happens to it changes an answer.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use serde_json::json;

use super::{IMPORTED, found, import};
use crate::support::{Lab, list, reply};

const TABLES: &str = ".custody/search.sqlite";

#[test]
fn only_a_search_makes_the_index() {
    let lab = Lab::new();
    lab.record("The clamp is steel", &[]);
    lab.ok(&["approve", &lab.propose("The bob is brass", &[]), "--yes"]);
    lab.ok(&["status"]);
    assert!(!lab.root.join(TABLES).exists());
    lab.ok(&["search", "clamp"]);
    assert!(lab.root.join(TABLES).exists());
}

#[test]
fn a_lost_or_damaged_index_is_made_again() {
    let lab = Lab::new();
    let overwrite_from = |start: usize| {
        let mut bytes = lab.folded(TABLES);
        bytes[start..].fill(0x5a);
        lab.write(TABLES, bytes);
    };
    let mishaps: [&dyn Fn(); 8] = [
        &|| lab.remove(TABLES),
        &|| overwrite_from(0),
        &|| overwrite_from(8192),
        &|| lab.write(&format!("{TABLES}-wal"), [0x5a; 9000]),
        &|| lab.remove(".custody/index.sqlite-wal"),
        &|| lab.remove(".custody/index.sqlite"),
        &|| lab.remove(".custody"),
        &|| {
            lab.remove(TABLES);
            fs::create_dir(lab.root.join(TABLES)).unwrap();
        },
    ];
    lab.ok(&["search", "clamp"]);
    for (before, mishap) in mishaps.into_iter().enumerate() {
        mishap();
        lab.record(&format!("Clamp {before} is steel"), &[]);
        assert_eq!(found(&lab, "clamp").len(), before + 1);
        assert_eq!(found(&lab, "2.0099").len(), 1);
    }
}

#[test]
fn a_ledger_that_was_rewritten_is_followed() {
    let lab = Lab::new();
    import(&lab, ["The bob is brass", "The clamp is steel"].map(|it| json!({"summary": it})));
    assert_eq!(found(&lab, "brass steel").len(), 2);
    import(&lab, [json!({"summary": "The bob is lead"})]);
    assert_eq!((found(&lab, "brass steel").len(), found(&lab, "lead").len()), (0, 1));
    lab.remove(IMPORTED);
    assert_eq!(found(&lab, "bob"), [""; 0]);
}

#[test]
fn a_read_only_archive_is_searched_in_memory() {
    let lab = Lab::new();
    let id = lab.record("The clamp is steel", &[]);
    lab.remove(".custody");
    let set_mode = |mode| fs::set_permissions(&lab.root, fs::Permissions::from_mode(mode)).unwrap();
    set_mode(0o555);
    let hits = (found(&lab, "clamp"), found(&lab, "2.0099").len());
    set_mode(0o755);
    assert_eq!(hits, (vec![id], 1));
    assert!(!lab.root.join(".custody").exists());
}

#[test]
fn many_first_searches_at_once_each_find_everything() {
    let lab = Lab::new();
    import(&lab, (0..40).map(|n| json!({"summary": format!("Reading {n}")})));
    lab.remove(".custody");
    let start = |_| {
        let mut search = lab.command(&["--json", "search", "reading", "--limit", "99"]);
        search.stdout(Stdio::piped()).spawn().unwrap()
    };
    for search in (0..6).map(start).collect::<Vec<_>>() {
        assert_eq!(list(&reply(&search.wait_with_output().unwrap())).len(), 40);
    }
}
