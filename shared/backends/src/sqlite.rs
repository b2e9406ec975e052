use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use reelmill_shared::store::{Change, Commit, Notice, Store, Stored, Verdict, Version};
use reelmill_shared::time::Moment;
use reelmill_shared::{Result, Unavailable};
use rusqlite::{Connection, ErrorCode, OptionalExtension, Params, TransactionBehavior, params};
use tokio::sync::broadcast;

use crate::blocking;

/// With a write-ahead log a commit survives a killed process without waiting for the disk.
const SCHEMA: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS records (key TEXT PRIMARY KEY, version INTEGER NOT NULL, value BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS members (key TEXT, member TEXT, score INTEGER NOT NULL, PRIMARY KEY (key, member)) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS members_in_order ON members (key, score, member);
    CREATE TABLE IF NOT EXISTS entries (key TEXT, place INTEGER, value BLOB NOT NULL, PRIMARY KEY (key, place));
    CREATE TABLE IF NOT EXISTS counters (key TEXT PRIMARY KEY, total INTEGER NOT NULL) WITHOUT ROWID;";

/// The store of one machine. Several processes may have it open, and each hears only its own notices.
pub struct Sqlite {
    path: PathBuf,
    connection: Arc<Mutex<Connection>>,
    notices: broadcast::Sender<Notice>,
}

fn unavailable(path: &Path, error: &rusqlite::Error) -> Unavailable {
    let next = match error.sqlite_error_code() {
        Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => {
            "move it away to start afresh; delivered videos are not affected"
        }
        _ => "check its permissions and free space",
    };
    Unavailable(format!("cannot use the state in {}: {error}; {next}", path.display()))
}

impl Sqlite {
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            let connection = Connection::open(path)?;
            connection.busy_timeout(Duration::from_secs(60))?;
            // Two processes that make the file together do not wait for each other to switch its journal on.
            let mut attempts = (0..100).map(|n| {
                std::thread::sleep(Duration::from_millis(n));
                connection.execute_batch(SCHEMA)
            });
            let busy = |result: &rusqlite::Result<()>| {
                result.as_ref().is_err_and(|error| error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy))
            };
            attempts
                .find(|result| !busy(result))
                .unwrap_or_else(|| connection.execute_batch(SCHEMA))
                .map(|()| connection)
        };
        let connection = open().map_err(|error| unavailable(path, &error))?;
        Ok(Self {
            path: path.to_owned(),
            connection: Arc::new(Mutex::new(connection)),
            notices: broadcast::channel(4096).0,
        })
    }

    async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        let (connection, path) = (self.connection.clone(), self.path.clone());
        blocking(move || {
            work(&mut connection.lock().unwrap_or_else(PoisonError::into_inner))
                .map_err(|error| unavailable(&path, &error))
        })
        .await
    }

    /// For a read of a few rows, which is over sooner than another thread could wake.
    async fn glance<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        tokio::task::coop::consume_budget().await;
        if let Ok(mut connection) = self.connection.try_lock() {
            return work(&mut connection).map_err(|error| unavailable(&self.path, &error));
        }
        self.with(work).await
    }
}

fn number(connection: &Connection, sql: &str, key: &str) -> rusqlite::Result<Option<i64>> {
    connection.prepare_cached(sql)?.query_row([key], |row| row.get(0)).optional()
}

fn run(connection: &Connection, sql: &str, values: impl Params) -> rusqlite::Result<()> {
    connection.prepare_cached(sql)?.execute(values).map(drop)
}

const TOTAL: &str = "SELECT total FROM counters WHERE key = ?";

fn apply(connection: &mut Connection, commit: &Commit) -> rusqlite::Result<Verdict> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for (key, expected) in &commit.checks {
        match number(&transaction, "SELECT version FROM records WHERE key = ?", key)?.map(Version) {
            found if found == *expected => {}
            found if found == Some(commit.id) => return Ok(Verdict::Applied),
            _ => return Ok(Verdict::Conflict(key.clone())),
        }
    }
    for change in &commit.changes {
        match change {
            Change::Put { key, bytes } => {
                let sql = "INSERT INTO records VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET version = ?2, value = ?3";
                run(&transaction, sql, params![key, commit.id.0, bytes])?;
            }
            Change::Delete { key } => {
                for table in ["records", "members", "entries", "counters"] {
                    run(&transaction, &format!("DELETE FROM {table} WHERE key = ?"), [key])?;
                }
            }
            Change::Index { index, member, score } => {
                run(&transaction, "REPLACE INTO members VALUES (?, ?, ?)", params![index, member, score])?
            }
            Change::Unindex { index, member } => {
                run(&transaction, "DELETE FROM members WHERE key = ? AND member = ?", [index, member])?
            }
            Change::Append { log, bytes } => {
                let sql = "INSERT INTO entries VALUES (?1, (SELECT coalesce(max(place), 0) FROM entries WHERE key = ?1) + 1, ?2)";
                run(&transaction, sql, params![log, bytes])?;
            }
            Change::Add { counter, amount, most } => {
                let total = number(&transaction, TOTAL, counter)?.unwrap_or(0).saturating_add(*amount);
                if most.is_some_and(|most| total > most) {
                    return Ok(Verdict::Refused(counter.clone()));
                }
                run(&transaction, "REPLACE INTO counters VALUES (?, ?)", params![counter, total])?;
            }
            Change::Notify(_) => {}
        }
    }
    transaction.commit().map(|()| Verdict::Applied)
}

#[async_trait]
impl Store for Sqlite {
    async fn read(&self, keys: &[String]) -> Result<Vec<Option<Stored<Vec<u8>>>>> {
        let keys = keys.to_vec();
        let is_few = keys.len() <= 64;
        let work = move |connection: &mut Connection| {
            let snapshot = connection.transaction()?;
            let mut select = snapshot.prepare_cached("SELECT version, value FROM records WHERE key = ?")?;
            let stored = |row: &rusqlite::Row| Ok(Stored { version: Version(row.get(0)?), value: row.get(1)? });
            keys.iter().map(|key| select.query_row([key], stored).optional()).collect()
        };
        if is_few { self.glance(work).await } else { self.with(work).await }
    }

    async fn range(&self, index: &str, from: i64, most: usize) -> Result<Vec<(String, i64)>> {
        let (index, most) = (index.to_owned(), i64::try_from(most).unwrap_or(i64::MAX));
        self.with(move |connection| {
            let sql = "SELECT member, score FROM members WHERE key = ? AND score >= ? ORDER BY score, member LIMIT ?";
            connection
                .prepare_cached(sql)?
                .query_map(params![index, from, most], |row| Ok((row.get(0)?, row.get(1)?)))?
                .collect()
        })
        .await
    }

    async fn count(&self, index: &str) -> Result<u64> {
        let index = index.to_owned();
        self.with(move |connection| {
            Ok(number(connection, "SELECT count(*) FROM members WHERE key = ?", &index)?.unwrap_or(0) as u64)
        })
        .await
    }

    async fn log(&self, log: &str, skip: u64, most: usize) -> Result<Vec<Vec<u8>>> {
        let (log, most) = (log.to_owned(), i64::try_from(most).unwrap_or(i64::MAX));
        self.with(move |connection| {
            let sql = "SELECT value FROM entries WHERE key = ? AND place > ? ORDER BY place LIMIT ?";
            connection.prepare_cached(sql)?.query_map(params![log, skip as i64, most], |row| row.get(0))?.collect()
        })
        .await
    }

    async fn log_length(&self, log: &str) -> Result<u64> {
        let (log, sql) = (log.to_owned(), "SELECT place FROM entries WHERE key = ? ORDER BY place DESC LIMIT 1");
        self.glance(move |connection| Ok(number(connection, sql, &log)?.unwrap_or(0) as u64)).await
    }

    async fn keys(&self, prefix: &str, from: Option<String>) -> Result<(Vec<String>, Option<String>)> {
        let (after, before) = (from.unwrap_or_else(|| prefix.to_owned()), format!("{prefix}{}", char::MAX));
        self.with(move |connection| {
            let mut select = connection
                .prepare_cached("SELECT key FROM records WHERE key > ? AND key < ? ORDER BY key LIMIT 500")?;
            let keys: Vec<String> =
                select.query_map([after, before], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?;
            let next = keys.last().cloned();
            Ok((keys, next))
        })
        .await
    }

    async fn counter(&self, counter: &str) -> Result<i64> {
        let counter = counter.to_owned();
        self.glance(move |connection| Ok(number(connection, TOTAL, &counter)?.unwrap_or(0))).await
    }

    async fn commit(&self, commit: &Commit) -> Result<Verdict> {
        let owned = commit.clone();
        let verdict = self.with(move |connection| apply(connection, &owned)).await?;
        for change in commit.changes.iter().filter(|_| verdict == Verdict::Applied) {
            if let Change::Notify(notice) = change {
                // Nobody may be listening.
                let _ = self.notices.send(notice.clone());
            }
        }
        Ok(verdict)
    }

    fn now(&self) -> Moment {
        Moment::on_this_machine()
    }

    fn notices(&self) -> broadcast::Receiver<Notice> {
        self.notices.subscribe()
    }
}
