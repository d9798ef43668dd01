//! The archive's health over time.

use jiff::Timestamp;

use crate::archive::{Snapshot, Status};
use crate::ingest::log::Event;
use crate::ledger::Role;
use crate::present::{Doc, Tone};

use crate::store::Result;

const COLUMNS: usize = 30;
const DAY: i64 = 86_400;

pub fn overview(snapshot: &Snapshot<'_>, status: &Status) -> Result<Doc> {
    let (log, now) = (snapshot.log(), snapshot.now());
    let mut written = Vec::new();
    snapshot.index.rows_since(0, |row| written.push((row.role, row.at)))?;
    let of_role = |role: Role| written.iter().filter(|it| it.0 == role).map(|it| it.1).collect();
    let of_event = |events: &[Event]| {
        log.iter().filter(|entry| events.contains(&entry.event)).map(|entry| entry.at).collect()
    };
    let series: [(&str, Tone, Vec<Timestamp>); 6] = [
        ("Statements", Tone::Link, of_role(Role::Statement)),
        ("Corrections", Tone::Warn, of_role(Role::Correction)),
        ("Source upkeep", Tone::Link, of_role(Role::Upkeep)),
        ("Refusals", Tone::Bad, of_event(&[Event::Refused, Event::Preflight])),
        ("Gate calls", Tone::Link, of_event(&[Event::GatePassed, Event::GateBlocked])),
        ("Gate blocks", Tone::Warn, of_event(&[Event::GateBlocked])),
    ];
    let days_ago = |at: &Timestamp| (now.as_second() / DAY - at.as_second() / DAY).max(0) as usize;
    let oldest =
        series.iter().flat_map(|(.., times)| times).map(days_ago).max().unwrap_or_default();
    let step = oldest / COLUMNS + 1;

    let mut doc = Doc::of(Tone::Heading, "Over time");
    for (name, tone, times) in &series {
        let mut counts = [0; COLUMNS];
        times.iter().for_each(|at| counts[COLUMNS - 1 - days_ago(at) / step] += 1);
        doc.line()
            .plain(name)
            .column(16)
            .add(*tone, sparkline(&counts))
            .plain(format_args!("  {}", times.len()));
    }
    doc.line()
        .column(16)
        .dim(format_args!("{} days ago", step * COLUMNS))
        .column(16 + COLUMNS - 5)
        .dim("today");
    doc.heading("Now");
    doc.line().plain(snapshot.headline()?);
    doc.append(crate::present::health::status(status));
    Ok(doc)
}

fn sparkline(counts: &[usize]) -> String {
    const BARS: [char; 9] = ['·', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let highest = counts.iter().copied().fold(1, usize::max);
    counts.iter().map(|count| BARS[(count * 8).div_ceil(highest)]).collect()
}
