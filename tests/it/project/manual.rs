//! The manual's commands work, and its links lead somewhere.

use std::fs;
use std::path::PathBuf;

use regex::Regex;

use super::files;
use crate::support::terminal::Terminal;
use crate::support::{Lab, project};

fn pages() -> Vec<PathBuf> {
    [
        files(&project().join("docs"), "md"),
        vec![project().join("README.md"), project().join("ARCHITECTURE.md")],
    ]
    .concat()
}

/// The lines of a page's shell blocks.
fn commands(page: &std::path::Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap().replace("\\\n", " ");
    let blocks = text
        .split("```")
        .skip(1)
        .step_by(2)
        .filter(|block| ["sh\n", "console\n", "\n"].iter().any(|tag| block.starts_with(tag)));
    blocks
        .flat_map(|block| block.lines().skip(1))
        .map(|line| line.trim_start_matches("$ ").to_owned())
        .collect()
}

/// Types a page's commands at a terminal, and answers yes to each question.
fn follow(page: &str, lab: &Lab) {
    let commands = commands(&project().join(page));
    assert!(commands.len() > 5);
    for line in commands {
        let words = shlex::split(&line).unwrap();
        if words[0] != "custody" {
            assert!(lab.program("sh", &["-c", &line]).status().unwrap().success(), "{line}");
            continue;
        }
        let mut terminal = Terminal::open(
            lab,
            &words[1..].iter().map(String::as_str).collect::<Vec<_>>(),
            (100, 100),
            &[],
        );
        let code = terminal.press("y\r").exit_code();
        assert_eq!(code, u32::from(line.ends_with("# exits 1")), "{line}\n{}", terminal.text());
    }
}

#[test]
fn the_tutorial_works() {
    follow("docs/tutorial.md", &Lab::empty());
}

#[test]
fn the_daily_work_works() {
    follow("docs/daily.md", &Lab::sample());
}

#[test]
fn every_other_command_shown_is_one_that_the_program_takes() {
    let (lab, mut checked) = (Lab::empty(), 0);
    for page in pages() {
        for line in commands(&page).into_iter().filter(|line| line.starts_with("custody ")) {
            let line = line.replace("$CUSTODY_CHECKPOINT", &"0".repeat(64));
            let words = shlex::split(&line).unwrap_or_else(|| panic!("{line}"));
            let own = words[1..]
                .iter()
                .map(String::as_str)
                .take_while(|word| !["--", "|", ">", "&&", "||"].contains(word));
            // The arguments before it are parsed, and then nothing is run.
            let output = lab.command(&own.chain(["--help"]).collect::<Vec<_>>()).output().unwrap();
            assert!(
                output.status.success(),
                "{}: {line}\n{}",
                page.display(),
                String::from_utf8_lossy(&output.stderr)
            );
            checked += 1;
        }
    }
    assert!(checked > 30);
}

#[test]
fn every_link_leads_to_its_file_and_its_heading() {
    let link = Regex::new(r"\]\(([^):#]+)#?([^):]*)\)").unwrap();
    for page in pages() {
        for found in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            let (target, anchor) = (page.with_file_name(&found[1]), &found[2]);
            let has_heading = || {
                let text = fs::read_to_string(&target).unwrap().to_lowercase();
                text.contains(&format!("# {}\n", anchor.replace('-', " ")))
            };
            let leads = target.exists() && (anchor.is_empty() || has_heading());
            assert!(leads, "{}: {}", page.display(), &found[0]);
        }
    }
}
