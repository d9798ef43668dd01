//! What the index keeps of each subject's outcome, and the lists that are read from it.

use compact_str::CompactString;
use jiff::Timestamp;
use rusqlite::{Params, params};

use super::{Index, fault};
use crate::integrity::{Seen, Watched};
use crate::ledger::{Outcome, RecordId, Role, State, Subject, Survey, Topic};
use crate::store::text::clip;
use crate::store::{ArchivePath, Digest, Problem, Result};

/// A record, as lists show it.
#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    pub id: RecordId,
    pub at: Timestamp,
    pub kind: CompactString,
    pub role: Role,
    pub state: State,
    pub author: CompactString,
    /// The current one, cut to a length that a list can show.
    pub summary: Box<str>,
    pub has_receipt: bool,
}

const ROLES: [Role; 4] = [Role::Statement, Role::Correction, Role::Upkeep, Role::Approval];
const STATES: [State; 4] = [State::Current, State::Corrected, State::Superseded, State::Withdrawn];

#[derive(Clone, Copy)]
enum Mark {
    Unsealed,
    Suspect,
    Tip,
}

/// Changes to the counts in `meta`, which spare `status` a scan.
#[derive(Default)]
pub(super) struct Totals {
    pub records: isize,
    pub unsealed: isize,
}

impl Index {
    /// Removes what [`Index::store`] wrote, but for a source's row, which holds what was hashed.
    pub(super) fn clear(&self, subject: &Subject, totals: &mut Totals) -> Result<()> {
        let (topic, name) = (subject.topic as i8, &*subject.name);
        self.run("DELETE FROM problems WHERE topic = ? AND name = ?", params![topic, name])?;
        let unmark = |mark: Mark| {
            let delete = "DELETE FROM marks WHERE (mark, topic, name) = (?, ?, ?)";
            self.run(delete, params![mark as u8, topic, name])
        };
        totals.unsealed -= unmark(Mark::Unsealed)?;
        unmark(if subject.topic == Topic::Seal { Mark::Tip } else { Mark::Suspect })?;
        if subject.topic == Topic::Record {
            totals.records -= self.run("DELETE FROM records WHERE id = ?", [name])?;
        }
        Ok(())
    }

    pub(super) fn store(
        &self,
        subject: &Subject,
        outcome: &Outcome,
        totals: &mut Totals,
    ) -> Result<()> {
        let (topic, name) = (subject.topic as i8, &*subject.name);
        for problem in &outcome.problems {
            self.add_problem(topic, name, problem)?;
        }
        let mark = |mark: Mark, on: bool| match on {
            true => {
                self.run("INSERT INTO marks VALUES (?, ?, ?)", params![mark as u8, topic, name])
            }
            false => Ok(0),
        };
        match subject.topic {
            Topic::Record => {
                totals.unsealed += mark(Mark::Unsealed, outcome.unsealed)?;
                mark(Mark::Suspect, outcome.suspect)?;
                let Some(story) = &outcome.story else { return Ok(()) };
                let (record, summary) = (&story.current, story.current.summary());
                let row = params![
                    name,
                    record.recorded_at().as_microsecond(),
                    record.kind(),
                    record.role() as u8,
                    story.state as u8,
                    story.author(),
                    clip(&summary, 300),
                    record.payload().get("receipt").is_some(),
                ];
                totals.records +=
                    self.run("INSERT INTO records VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", row)?;
            }
            Topic::Source => {
                totals.unsealed += mark(Mark::Unsealed, outcome.unsealed)?;
                self.run("REPLACE INTO source_changes VALUES (NULL, ?)", [name])?;
                let upsert = "INSERT INTO sources (path, sha256) VALUES (?1, ?2)
                              ON CONFLICT (path) DO UPDATE SET sha256 = ?2, stamp = NULL WHERE sha256 != ?2";
                match outcome.source.as_ref().and_then(|source| source.revision()) {
                    Some(sha256) => self.run(upsert, params![name, sha256])?,
                    None => self.run("DELETE FROM sources WHERE path = ?", [name])?,
                };
            }
            _ => _ = mark(Mark::Tip, outcome.tip.is_some())?,
        }
        Ok(())
    }

    pub(super) fn add_problem(&self, topic: i8, name: &str, problem: &Problem) -> Result<()> {
        let row = params![topic, name, problem.file, problem.line, problem.message, problem.hint];
        self.run("INSERT INTO problems VALUES (?, ?, ?, ?, ?, ?)", row).map(drop)
    }

    pub fn survey(&self) -> Result<Survey> {
        let counts = |row: &rusqlite::Row<'_>| Ok((row.get(0)?, row.get(1)?));
        let (records, unsealed) =
            self.db.query_row("SELECT records, unsealed FROM meta", [], counts)?;
        let problems = self.problems("TRUE", [])?;
        let suspects = self.ids("SELECT name FROM marks WHERE mark = ?", [Mark::Suspect as u8])?;
        Ok(Survey { records, unsealed, problems, suspects, tips: self.tips()? })
    }

    fn problems(&self, condition: &str, params: impl Params) -> Result<Vec<Problem>> {
        self.all(
            &format!("SELECT file, line, message, hint FROM problems WHERE {condition}"),
            params,
            |row| {
                Ok(Problem {
                    file: row.get(0)?,
                    line: row.get(1)?,
                    message: row.get(2)?,
                    hint: row.get(3)?,
                })
            },
        )
    }

    /// Every record and source that the ledger speaks of.
    pub fn sealable(&self) -> Result<Vec<Subject>> {
        self.subjects(
            "SELECT DISTINCT topic, name FROM facts WHERE topic <= ?",
            [Topic::Record as u8],
        )
    }

    /// The seals that no other follows.
    pub fn tips(&self) -> Result<Vec<Digest>> {
        self.marked(Mark::Tip)?.iter().map(|seal| seal.name.parse().map_err(fault)).collect()
    }

    pub fn unsealed(&self) -> Result<Vec<Subject>> {
        self.marked(Mark::Unsealed)
    }

    /// The subjects that have a problem.
    pub fn troubled(&self) -> Result<Vec<Subject>> {
        self.subjects("SELECT DISTINCT topic, name FROM problems WHERE topic >= 0", [])
    }

    fn marked(&self, mark: Mark) -> Result<Vec<Subject>> {
        self.subjects("SELECT topic, name FROM marks WHERE mark = ?", [mark as u8])
    }

    /// Hands over each record written or changed since `cursor`, one at a time, and gives the
    /// cursor to ask with next time.
    pub fn rows_since(&self, mut cursor: i64, mut take: impl FnMut(Row)) -> Result<i64> {
        self.all("SELECT * FROM records WHERE seq > ? ORDER BY seq", [cursor], |row| {
            cursor = row.get(0)?;
            let text = |column: usize| Ok::<_, rusqlite::Error>(row.get_ref(column)?.as_str()?);
            take(Row {
                id: text(1)?.into(),
                at: Timestamp::from_microsecond(row.get(2)?).unwrap_or_default(),
                kind: text(3)?.into(),
                role: ROLES[row.get::<_, usize>(4)? % ROLES.len()],
                state: STATES[row.get::<_, usize>(5)? % STATES.len()],
                author: text(6)?.into(),
                summary: text(7)?.into(),
                has_receipt: row.get(8)?,
            });
            Ok(())
        })?;
        Ok(cursor)
    }

    /// Every record, oldest first.
    pub fn rows(&self) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        self.rows_since(0, |row| rows.push(row))?;
        rows.sort_unstable_by(|a, b| (a.at, &a.id).cmp(&(b.at, &b.id)));
        Ok(rows)
    }

    /// Whether some record's payload has a value under this key.
    pub fn any_record_has(&self, key: &str) -> Result<bool> {
        let select = "SELECT EXISTS (SELECT * FROM facts WHERE topic = ?1 AND form = 1
                      AND instr(body, ?2) AND body ->> ('$.payload.' || ?2) IS NOT NULL)";
        Ok(self.db.query_row(select, params![Topic::Record as u8, key], |row| row.get(0))?)
    }

    /// The ids of the newest statements, newest first.
    pub fn latest(&self, limit: usize) -> Result<Vec<RecordId>> {
        self.ids("SELECT id FROM records WHERE role = 0 ORDER BY at DESC, id DESC LIMIT ?", [limit])
    }

    /// Up to `limit` ids that start with `prefix`.
    pub fn ids_from(&self, prefix: &str, limit: usize) -> Result<Vec<RecordId>> {
        let select = "SELECT id FROM records WHERE id >= ?1 AND id < ?1 || char(1114111) LIMIT ?2";
        self.ids(select, params![prefix, limit])
    }

    /// The registered sources at or below `folder`, by path, each with what was last seen of it.
    pub fn sources(&self, folder: &str) -> Result<Vec<Watched>> {
        let read = |row: &rusqlite::Row<'_>| {
            let seen = row.get::<_, Option<_>>(2)?.zip(row.get::<_, Option<_>>(3)?);
            let seen = seen.map(|(stamp, digest)| Seen { stamp, digest });
            Ok(Watched { path: row.get(0)?, sha256: row.get(1)?, seen })
        };
        match folder {
            "" => self.all("SELECT * FROM sources", [], read),
            // `0` is the character after `/`.
            _ => self.all(
                "SELECT * FROM sources WHERE path = ?1 OR (path > ?1 || '/' AND path < ?1 || '0')",
                [folder],
                read,
            ),
        }
    }

    /// Remembers what was hashed. If that fails, the next scan hashes again.
    pub fn remember<'a>(&self, seen: impl IntoIterator<Item = (&'a ArchivePath, Option<Seen>)>) {
        let write = || -> Result<()> {
            let transaction = self.db.unchecked_transaction()?;
            for (path, seen) in seen {
                let row = params![seen.map(|s| s.stamp), seen.map(|s| s.digest), path.as_str()];
                self.run("UPDATE sources SET stamp = ?, seen = ? WHERE path = ?", row)?;
            }
            Ok(transaction.commit()?)
        };
        _ = write();
    }

    /// Runs a statement, and says how many rows it changed.
    pub(super) fn run(&self, sql: &str, params: impl Params) -> Result<isize> {
        Ok(self.db.prepare_cached(sql)?.execute(params)?.cast_signed())
    }

    pub(super) fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&rusqlite::Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.db.prepare_cached(sql)?.query_map(params, read)?.collect::<Result<_, _>>()?)
    }

    pub(super) fn ids(&self, sql: &str, params: impl Params) -> Result<Vec<RecordId>> {
        self.all(sql, params, |row| Ok(row.get_ref(0)?.as_str()?.into()))
    }

    pub(super) fn subjects(&self, sql: &str, params: impl Params) -> Result<Vec<Subject>> {
        self.all(sql, params, |row| {
            let (topic, _) = Topic::ALL[row.get::<_, usize>(0)? % Topic::ALL.len()];
            Ok(Subject::new(topic, row.get_ref(1)?.as_str()?))
        })
    }
}
