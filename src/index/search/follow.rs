//! Bringing the tables level with the ledger's index, by reading only what changed in it.

use rusqlite::params;

use super::Tables;
use super::intake::Intake;
use crate::index::Index;
use crate::ledger::{Citation, Followed, Ledger, RecordId, Role};
use crate::store::{ArchivePath, Digest, Result, Root, Stamp};

/// What the tables are made from.
pub struct Upstream<'a> {
    pub root: &'a Root,
    pub index: &'a Index,
    pub ledger: &'a Ledger<'a>,
}

/// A place in an index's changes.
#[derive(Default)]
struct Cursor {
    origin: String,
    records: i64,
    sources: i64,
}

impl Cursor {
    fn read(row: &rusqlite::Row<'_>) -> rusqlite::Result<Self> {
        let (origin, records, sources) = row.try_into()?;
        Ok(Self { origin, records, sources })
    }

    fn is_within(&self, other: &Self) -> bool {
        self.records <= other.records && self.sources <= other.sources
    }
}

impl Upstream<'_> {
    fn head(&self) -> Result<Cursor> {
        let select = "SELECT mark, (SELECT seq FROM sqlite_sequence WHERE name = 'records'),
                      (SELECT seq FROM sqlite_sequence WHERE name = 'source_changes') FROM birth";
        self.index.db.one(select, [], Cursor::read)
    }

    /// Each path that the ledger has spoken of since, and its revision if it has one.
    fn changed_sources(&self, since: &Cursor) -> Result<Vec<(ArchivePath, Option<Digest>)>> {
        let select = "SELECT path, sha256 FROM source_changes LEFT JOIN sources USING (path)
                      WHERE seq > ? ORDER BY seq";
        self.index.db.all(select, [since.sources], |row| row.try_into())
    }

    fn revision(&self, path: &ArchivePath) -> Result<Option<Digest>> {
        let select = "SELECT sha256 FROM sources WHERE path = ?";
        Ok(self.index.db.column(select, [path.as_str()])?.pop())
    }

    /// Where a citation leads today. Most are of today's revision, which one row can tell.
    pub(super) fn follow(&self, citation: &Citation) -> Result<Option<Citation>> {
        if citation.sha256.is_some() && citation.sha256 == self.revision(&citation.path)? {
            return Ok(Some(citation.clone()));
        }
        Ok(if let Followed::To(now) = self.ledger.follow(citation)? { Some(now) } else { None })
    }

    /// Only statements are searched. A correction quotes the very value that it put right.
    fn changed_records(&self, since: &Cursor) -> Result<Vec<RecordId>> {
        let select = "SELECT id FROM records WHERE seq > ? AND role = ? ORDER BY at, id";
        self.index.db.column(select, params![since.records, Role::Statement as u8])
    }

    fn has_more_changes_than(&self, few: usize, since: &Cursor) -> Result<bool> {
        let select = "SELECT EXISTS (SELECT * FROM records WHERE seq > ? LIMIT 1 OFFSET ?)";
        self.index.db.value(select, params![since.records, few])
    }
}

impl Tables {
    /// Takes in the records and sources that changed. `progress` hears `(done, total)`.
    pub fn catch_up(&self, upstream: &Upstream<'_>, progress: &dyn Fn(u64, u64)) -> Result<()> {
        let (head, mended) = (upstream.head()?, self.touched_since_unread(upstream.root)?);
        if self.cursor(&head)?.is_some_and(|at| head.is_within(&at)) && mended.is_empty() {
            return Ok(());
        }
        self.write(|| {
            // A process that has read less of the ledger must not undo the work of another.
            let known = self.cursor(&head)?;
            let has_read_all = known.as_ref().is_some_and(|at| at.is_within(&head));
            let known = if has_read_all && self.is_mostly_deleted()? { None } else { known };
            let mended = if has_read_all && known.is_some() { mended } else { Vec::new() };
            self.take_in(known, &head, |intake, at| {
                let mut sources = upstream.changed_sources(at)?;
                for path in mended {
                    let revision = upstream.revision(&path)?;
                    sources.push((path, revision));
                }
                let ids = upstream.changed_records(at)?;
                let (mut done, total) = (0.., (sources.len() + ids.len()) as u64);
                let mut step = || progress(done.next().unwrap_or(total), total);
                // In turns: a source keeps the filing thread busy, and a record this one.
                let mut shares = ids.chunks(ids.len().div_ceil(sources.len().max(1)).max(1));
                for (path, revision) in sources {
                    step();
                    intake.source(upstream.root, &path, revision)?;
                    intake.records(upstream, shares.next().unwrap_or_default(), &mut step)?;
                }
                shares.try_for_each(|share| intake.records(upstream, share, &mut step))
            })?;
            self.db.run("UPDATE meta SET sources = max(sources, ?)", [head.sources]).map(drop)
        })
    }

    /// Takes in the records that changed, if they are at most `few`, and says whether it is
    /// level with them now. It reads no source.
    pub fn catch_up_with_few(&self, upstream: &Upstream<'_>, few: usize) -> Result<bool> {
        let head = upstream.head()?;
        let at = self.cursor(&head)?.unwrap_or_default();
        if upstream.has_more_changes_than(few, &at)? {
            return Ok(false);
        }
        if at.origin != head.origin || at.records < head.records {
            self.write(|| {
                self.take_in(self.cursor(&head)?, &head, |intake, at| {
                    intake.records(upstream, &upstream.changed_records(at)?, &mut || {})
                })
            })?;
        }
        Ok(true)
    }

    /// Whether the tables know nothing that `upstream` does not. Another process may have read on.
    pub(super) fn is_within(&self, upstream: &Upstream<'_>) -> Result<bool> {
        let head = upstream.head()?;
        Ok(self.cursor(&head)?.is_some_and(|at| at.records <= head.records))
    }

    /// How far the tables have followed the index that `head` is from, if they follow that one.
    fn cursor(&self, head: &Cursor) -> Result<Option<Cursor>> {
        let at = self.db.one("SELECT origin, records, sources FROM meta", [], Cursor::read)?;
        Ok((at.origin == head.origin).then_some(at))
    }

    /// Deleted entries stay in the postings, until starting over costs less than passing them.
    fn is_mostly_deleted(&self) -> Result<bool> {
        self.db.value("SELECT deleted > max(1000, listed / 2) FROM meta", [])
    }

    /// Lets `take` add at least the records from `known` up to `head`. Without `known`, the tables
    /// start over.
    fn take_in(
        &self,
        known: Option<Cursor>,
        head: &Cursor,
        take: impl FnOnce(&mut Intake<'_>, &Cursor) -> Result<()>,
    ) -> Result<()> {
        let (is_first, at) = (known.is_none(), known.unwrap_or_default());
        if is_first {
            self.forget_all(&head.origin)?;
        }
        self.filing(|file| take(&mut Intake { tables: self, file, is_first }, &at))?;
        self.db.run("UPDATE meta SET records = max(records, ?)", [head.records]).map(drop)
    }

    fn forget_all(&self, origin: &str) -> Result<()> {
        for table in ["entries", "segments", "postings", "citations", "unread"] {
            self.db.run(&format!("DELETE FROM {table}"), [])?;
        }
        let update = "UPDATE meta
                      SET (origin, records, sources, listed, words, deleted) = (?, 0, 0, 0, 0, 0)";
        self.db.run(update, [origin]).map(drop)
    }

    /// The unread sources that may match by now. Putting a file back leaves no trace in the ledger.
    fn touched_since_unread(&self, root: &Root) -> Result<Vec<ArchivePath>> {
        let unread: Vec<(ArchivePath, Option<Stamp>)> =
            self.db.all("SELECT * FROM unread", [], |row| row.try_into())?;
        let touched = unread.into_iter().filter(|(path, known)| {
            root.join(path).metadata().is_ok_and(|now| known.is_none() || Stamp::of(&now) != *known)
        });
        Ok(touched.map(|(path, _)| path).collect())
    }
}
