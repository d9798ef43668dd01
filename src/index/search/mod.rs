//! The tables that search reads, in a file of their own.
//!
//! They follow the ledger's index only when someone searches, so no other command pays for them.
//! They rank, and do no more: what a hit says comes from the ledger, and from bytes that match.

mod follow;
mod meanings;
mod passages;
mod rank;
pub mod words;

pub use follow::{Upstream, said};
pub use meanings::Coverage;
pub use rank::{Among, Passage, Ranked, Subject};

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, Params, Row};

use crate::store::{Digest, Error, Result, Root, layout, lock};

const SCHEMA: &str = include_str!("schema.sql");
const FILE: &str = "search.sqlite";
const LOCK: &str = "search.lock";

/// The code of an error that new tables may cure.
pub const FAULT: &str = "search_index";

/// The code of the error that [`Patience::None`] gets while another process writes.
pub const BUSY: &str = "search_busy";

/// Whether to wait while another process writes the tables.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Patience {
    Wait,
    None,
}

pub struct Tables {
    /// Read-only, except inside [`Tables::write`].
    db: Connection,
    /// The file and its identity. Tables without one are in memory.
    file: Option<(PathBuf, Digest)>,
    patience: Patience,
    meanings: meanings::Loaded,
}

impl Tables {
    /// Opens the archive's tables, and makes them if they are missing or unfit.
    pub fn open(root: &Root, patience: Patience) -> Result<Self> {
        let path = place(root)?;
        Self::connect(&path).or_else(|_| {
            // Another process may be making them at this moment, so look again on our turn.
            let _turn = take_turn(&path, patience)?;
            Self::connect(&path).or_else(|_| Self::create(&path))
        })
    }

    /// Replaces the archive's tables with empty ones.
    pub fn anew(root: &Root, patience: Patience) -> Result<Self> {
        let path = place(root)?;
        let _turn = take_turn(&path, patience)?;
        Self::create(&path)
    }

    pub fn in_memory() -> Result<Self> {
        Self::over(Connection::open_in_memory().map_err(fault)?, None)?.with_schema()
    }

    /// Whether its file was deleted or replaced since it was opened.
    pub fn is_orphaned(&self) -> bool {
        self.file.as_ref().is_some_and(|(path, known)| identity(path) != Some(*known))
    }

    pub fn set_patience(&mut self, patience: Patience) {
        self.patience = patience;
    }

    /// Runs `read` on one state of the tables, whatever other processes write meanwhile.
    pub fn frozen<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        let _transaction = self.db.unchecked_transaction().map_err(fault)?;
        read()
    }

    fn connect(path: &Path) -> Result<Self> {
        let stale = || fault("it is missing, or was made elsewhere or by another version");
        let expected = identity(path).ok_or_else(stale)?;
        let tables = Self::over(Connection::open(path).map_err(fault)?, Some((path, expected)))?;
        let found: Digest = tables.one("SELECT identity FROM meta", [], |row| row.get(0))?;
        (found == expected).then_some(tables).ok_or_else(stale)
    }

    fn create(path: &Path) -> Result<Self> {
        for suffix in ["", "-wal", "-shm"] {
            _ = fs::remove_file(path.with_file_name(format!("{FILE}{suffix}")));
        }
        let db = Connection::open(path).map_err(fault)?;
        db.execute_batch("PRAGMA journal_mode = WAL").map_err(fault)?;
        let identity = identity(path).ok_or_else(|| fault("it was not created"))?;
        Self::over(db, Some((path, identity)))?.with_schema()
    }

    fn over(db: Connection, file: Option<(&Path, Digest)>) -> Result<Self> {
        db.busy_timeout(Duration::from_secs(60)).map_err(fault)?;
        db.set_prepared_statement_cache_capacity(64);
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true).map_err(fault)?;
        let settings = "PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000;
                        PRAGMA journal_size_limit = 4194304; PRAGMA query_only = ON";
        db.execute_batch(settings).map_err(fault)?;
        let file = file.map(|(path, identity)| (path.to_owned(), identity));
        Ok(Self { db, file, patience: Patience::Wait, meanings: Default::default() })
    }

    fn with_schema(self) -> Result<Self> {
        let identity = self.file.as_ref().map_or(Digest::of(SCHEMA), |(_, identity)| *identity);
        self.transact(|| {
            self.db.execute_batch(SCHEMA).map_err(fault)?;
            self.run("INSERT INTO meta VALUES (?, '', 0, 0, 0)", [identity])
        })?;
        Ok(self)
    }

    /// Runs `change` as one transaction, with no other process writing.
    fn write(&self, change: impl FnOnce() -> Result<()>) -> Result<()> {
        let _turn =
            self.file.as_ref().map(|(path, _)| take_turn(path, self.patience)).transpose()?;
        self.transact(change)
    }

    fn transact(&self, change: impl FnOnce() -> Result<()>) -> Result<()> {
        self.db.execute_batch("PRAGMA query_only = OFF").map_err(fault)?;
        let outcome = self.db.unchecked_transaction().map_err(fault).and_then(|transaction| {
            change()?;
            transaction.commit().map_err(fault)
        });
        self.db.execute_batch("PRAGMA query_only = ON").map_err(fault)?;
        outcome
    }

    fn run(&self, sql: &str, params: impl Params) -> Result<()> {
        self.db.prepare_cached(sql).and_then(|mut it| it.execute(params)).map(drop).map_err(fault)
    }

    fn one<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<T> {
        self.db.prepare_cached(sql).and_then(|mut it| it.query_row(params, read)).map_err(fault)
    }

    fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let mut statement = self.db.prepare_cached(sql).map_err(fault)?;
        statement.query_map(params, read).and_then(Iterator::collect).map_err(fault)
    }
}

/// Where the file belongs, if no link stands in for it or for its lock.
fn place(root: &Root) -> Result<PathBuf> {
    lock::local_file(root, LOCK).and_then(|_| lock::local_file(root, FILE)).map_err(fault)
}

/// A lock apart from the ledger's, so that no write waits for a search.
fn take_turn(path: &Path, patience: Patience) -> Result<File> {
    let open = File::options().create(true).read(true).append(true).open(path.with_file_name(LOCK));
    let file = open.map_err(fault)?;
    match patience {
        Patience::Wait => file.lock().map_err(fault)?,
        Patience::None => file
            .try_lock()
            .map_err(|_| Error::failed(BUSY, "the search index is being written", "try again"))?,
    }
    Ok(file)
}

fn identity(path: &Path) -> Option<Digest> {
    super::identity(path).map(|of_file| Digest::of(format!("{of_file} {SCHEMA}")))
}

fn fault(cause: impl std::fmt::Display) -> Error {
    let hint = format!("delete {}/{FILE}; the next search makes it again", layout::LOCAL);
    Error::failed(FAULT, format_args!("the search index failed: {cause}"), hint)
}
