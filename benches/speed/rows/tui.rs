//! The TUI, as a terminal sees it.

use std::time::{Duration, Instant};
use std::{fs, thread};

use super::agents::propose;
use crate::lab::{Lab, remove};
use crate::measure::{Samples, cpu_of, peak_of, untimed};
use crate::store::{self, Store};
use crate::table::{Row, Target, count};
use crate::terminal::Terminal;
use crate::{Result, agree};

const FRAME: &str = " custody ";
const LOADED: &str = "live";
const ALERT: &str = "1 alert";

pub fn small(lab: &Lab) -> Result<Vec<Row>> {
    let store = lab.archive(lab.size(3_000, 1_000))?;
    let (mut terminal, mut rows) = open(lab, &store)?;
    rows.push(change(lab, &store, &mut terminal)?.target(Target::Megabytes(50)));
    Ok(rows)
}

pub fn large(lab: &Lab) -> Result<Vec<Row>> {
    let store = lab.archive(lab.large())?;
    let (mut terminal, mut rows) = open(lab, &store)?;
    rows.extend(keys(lab, &store, &mut terminal)?);
    rows.push(change(lab, &store, &mut terminal)?.target(Target::Megabytes(100)));
    rows.extend(idle(lab, &store, &mut terminal));
    drop(terminal);
    rows.push(approve(lab, &store)?);
    Ok(rows)
}

fn row(store: &Store, work: &str, times: Vec<Duration>, peak: Option<u64>) -> Row {
    Row::new(
        format!("TUI, {} records: {work}", count(store.size.records)),
        &Samples { times, peak },
    )
}

/// Opens it several times with no index, then several times with one, and leaves it open.
fn open(lab: &Lab, store: &Store) -> Result<(Terminal, Vec<Row>)> {
    let first_frame = |_| {
        remove(&store.root.join(".custody"))?;
        lab.settle();
        let mut terminal = Terminal::open(lab, &store.root)?;
        Ok(terminal.shows(FRAME)? - terminal.started)
    };
    let frames = (0..lab.rounds(5)).map(first_frame).collect::<Result<_>>()?;
    let load = || -> Result<(Duration, Terminal)> {
        lab.settle();
        let mut terminal = Terminal::open(lab, &store.root)?;
        Ok((terminal.shows(LOADED)? - terminal.started, terminal))
    };
    let (cold, peak) = load().map(|(time, terminal)| (time, peak_of(terminal.pid())))?;
    let warm = (0..lab.rounds(5)).map(|_| Ok(load()?.0)).collect::<Result<_>>()?;
    let (_, terminal) = load()?;
    let rows = vec![
        row(store, "first frame, with no index", frames, None).target(Target::Milliseconds(100)),
        row(store, "all loaded and hashed, with no index", vec![cold], peak)
            .target(Target::Megabytes(100)),
        row(store, "all loaded and checked, with one", warm, peak_of(terminal.pid())),
    ];
    Ok((terminal, rows))
}

fn keys(lab: &Lab, store: &Store, terminal: &mut Terminal) -> Result<[Row; 2]> {
    terminal.rest();
    terminal.press("3")?;
    terminal.rest();
    let moves = (0..lab.scaled(100)).map(|_| terminal.answer("j")).collect::<Result<_>>()?;
    terminal.answer("/")?;
    let mut typed = Vec::new();
    for round in 1..=lab.rounds(5) {
        let number = (store.size.records * round / 7) | 1;
        let query = format!("trial {}", store::tag(number));
        for key in query.chars() {
            typed.push(terminal.answer(&key.to_string())?);
        }
        terminal.shows(&store::id(number))?;
        for _ in query.chars() {
            typed.push(terminal.answer("\x7f")?);
        }
    }
    terminal.answer("\x1b")?;
    Ok([("a key that moves", moves), ("a key that filters", typed)]
        .map(|(work, times)| row(store, work, times, None).p99().target(Target::Milliseconds(16))))
}

fn change(lab: &Lab, store: &Store, terminal: &mut Terminal) -> Result<Row> {
    let mut times = Vec::new();
    for source in store.sources.iter().take(lab.rounds(11)) {
        let path = store.root.join(&source.path);
        terminal.rest();
        let written = Instant::now();
        fs::write(&path, source.text.to_uppercase())?;
        times.push(terminal.shows(ALERT)? - written);
        fs::write(&path, &source.text)?;
        terminal.drops(ALERT)?;
    }
    let row = row(store, "a file's change on screen", times, peak_of(terminal.pid()));
    Ok(row.target(Target::Milliseconds(100)))
}

/// Only Linux says how much processor time another process has used.
fn idle(lab: &Lab, store: &Store, terminal: &mut Terminal) -> Option<Row> {
    let seconds = lab.rounds(5) as u64;
    thread::sleep(Duration::from_secs(1));
    let before = cpu_of(terminal.pid())?;
    thread::sleep(Duration::from_secs(seconds));
    let used = cpu_of(terminal.pid())?.saturating_sub(before);
    let work = format!("processor time in {seconds} idle seconds");
    Some(row(store, &work, vec![used], None).target(Target::Milliseconds(1)))
}

/// The preview and the write together, without the person's pause between them.
fn approve(lab: &Lab, store: &Store) -> Result<Row> {
    let drafts = lab.scaled(500);
    (0..drafts).try_for_each(|nth| propose(lab, &mut untimed(), store, nth))?;
    lab.settle();
    let mut terminal = Terminal::open(lab, &store.root)?;
    terminal.shows(LOADED)?;
    terminal.press("1")?;
    terminal.rest();
    terminal.answer("*")?;
    let asked = terminal.press("a")?;
    let preview = terminal.shows(&format!("Approve {drafts} drafts"))? - asked;
    terminal.rest();
    let confirmed = terminal.press("y")?;
    let write = terminal.shows(&format!("Approved {drafts} drafts"))? - confirmed;
    let status = untimed().json(&mut lab.custody(&store.root, &["status"]))?;
    agree("records and their approvals", &status["records"], store.size.records + 2 * drafts)?;
    let work = format!("preview and approve {drafts} drafts");
    let row = row(store, &work, vec![preview + write], peak_of(terminal.pid()));
    Ok(row.target(Target::Milliseconds(2000)).target(Target::Megabytes(100)))
}
