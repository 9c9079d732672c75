//! The messages that have been sent and not yet deleted, kept on disk for the next run.

use flockline_template::Redrive;
use rusqlite::{Connection, Result, params};

use crate::data::Data;

const SCHEMA: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS messages (
        id       TEXT NOT NULL UNIQUE,
        queue    TEXT NOT NULL,
        body     TEXT NOT NULL,
        receipt  TEXT,
        receives INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX IF NOT EXISTS by_receipt ON messages (receipt) WHERE receipt IS NOT NULL;
";

pub struct Journal(Connection);

pub struct Entry {
    pub id: String,
    pub queue: String,
    pub body: String,
}

impl Journal {
    pub fn open(data: &Data) -> Result<Self> {
        let connection =
            data.path("queues.sqlite").map_or_else(Connection::open_in_memory, Connection::open)?;
        connection.execute_batch(SCHEMA)?;
        Ok(Self(connection))
    }

    /// Oldest first.
    pub fn entries(&self) -> Result<Vec<Entry>> {
        let mut select = self.0.prepare("SELECT id, queue, body FROM messages ORDER BY rowid")?;
        select
            .query_map([], |row| Ok(Entry { id: row.get(0)?, queue: row.get(1)?, body: row.get(2)? }))?
            .collect()
    }

    /// Takes each message's id and body.
    pub fn sent<'a>(
        &mut self,
        queue: &str,
        messages: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<()> {
        let rows = messages.into_iter().map(|(id, body)| (id, queue, body));
        self.for_each("INSERT INTO messages (id, queue, body) VALUES (?1, ?2, ?3)", rows)
    }

    /// Takes each message's id and receipt handle. The emulator moves a message to the dead-letter queue unseen,
    /// so it is booked there as soon as its last attempt begins.
    pub fn received<'a>(
        &mut self,
        redrive: Option<&Redrive>,
        messages: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<()> {
        let (attempts, target) = redrive.map(|to| (to.max_receive_count, &to.dead_letter_queue)).unzip();
        self.for_each(
            "UPDATE messages SET receipt = ?2, receives = receives + 1, queue = iif(receives + 1 >= ?3, ?4, queue)
             WHERE id = ?1",
            messages.into_iter().map(|(id, receipt)| (id, receipt, attempts, target)),
        )
    }

    pub fn deleted<'a>(&mut self, receipts: impl IntoIterator<Item = &'a str>) -> Result<()> {
        self.for_each(
            "DELETE FROM messages WHERE receipt = ?1",
            receipts.into_iter().map(|receipt| [receipt]),
        )
    }

    pub fn purged(&mut self, queue: &str) -> Result<()> {
        self.for_each("DELETE FROM messages WHERE queue = ?1", [params![queue]])
    }

    /// Takes each message's old and new id.
    pub fn sent_again(&mut self, ids: Vec<(String, String)>) -> Result<()> {
        self.for_each("UPDATE messages SET id = ?2, receipt = NULL, receives = 0 WHERE id = ?1", ids)
    }

    fn for_each(&mut self, sql: &str, rows: impl IntoIterator<Item: rusqlite::Params>) -> Result<()> {
        let transaction = self.0.transaction()?;
        for row in rows {
            transaction.prepare_cached(sql)?.execute(row)?;
        }
        transaction.commit()
    }
}
