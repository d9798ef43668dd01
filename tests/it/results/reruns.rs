//! Running a receipt again.

use std::os::unix::process::ExitStatusExt;

use serde_json::json;

use crate::support::terminal::Terminal;
use crate::support::{Lab, string};

#[test]
fn a_rerun_compares_outputs_and_leaves_the_archive_alone() {
    let lab = Lab::new();
    lab.write("runs/wanted.txt", "one");
    let run = [
        "-C",
        "runs",
        "run",
        "--output",
        "copy.txt",
        "--summary",
        "Copies",
        "--",
        "cp",
        "wanted.txt",
        "copy.txt",
    ];
    let id = lab.approve_reply(&lab.ok(&run));
    assert_eq!(lab.ok(&["rerun", &id, "--yes"])["reproduced"], true);
    lab.write("runs/wanted.txt", "two");
    let reply = lab.exits(1, &["rerun", &id, "--yes"]);
    assert_eq!(
        (&reply["reproduced"], &reply["changed_inputs"]),
        (&json!(false), &json!(["runs/wanted.txt"]))
    );
    assert_eq!(lab.read("runs/copy.txt"), "one");
}

#[test]
fn a_rerun_that_a_signal_ends_leaves_no_scratch_copy() {
    let lab = Lab::new();
    // A terminal signals both programs. `kill` signals custody alone, which must end the other.
    let script = r#"touch out.txt; case $SIGNAL in
        2) kill -INT $PPID $$;; 15) kill -TERM $PPID; exec sleep 600;; esac"#;
    let run = ["run", "--output", "out.txt", "--summary", "Waits", "--", "sh", "-c", script];
    let id = lab.approve_reply(&lab.ok(&run));
    for signal in [2, 15] {
        let temporary = tempfile::tempdir().unwrap();
        let mut rerun = lab.command(&["rerun", &id, "--yes"]);
        rerun.env("TMPDIR", temporary.path()).env("SIGNAL", signal.to_string());
        assert_eq!(rerun.output().unwrap().status.signal(), Some(signal));
        assert_eq!(temporary.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn nothing_from_the_ledger_is_run_unasked() {
    let lab = Lab::new();
    let (_, reply) = lab.run_script("a.txt", r#"echo > a.txt; printf x >> "$HOME/count""#, &[]);
    let id = string(&reply["record_id"]);
    lab.approve_reply(&reply);
    let runs = || std::fs::read(lab.home.join("count")).unwrap().len();
    let answer = |keys: &str| {
        let mut terminal = Terminal::open(&lab, &["rerun", &id], (120, 24), &[]);
        terminal.wait_for("[y/N]");
        assert!(terminal.text().contains("echo > a.txt"));
        terminal.press(keys).exit_code()
    };
    lab.refused(&["rerun", &id], "needs_person");
    lab.write("custody.toml", "approval = \"terminal\"");
    lab.refused(&["rerun", &id, "--yes"], "--yes does not count");
    assert_eq!((answer("\r"), runs()), (1, 1));
    assert_eq!((answer("y\r"), runs()), (0, 2));

    lab.tamper(|text| text.replace("printf x", "printf xx"));
    lab.refused(&["rerun", &id], "is not run again");
}
