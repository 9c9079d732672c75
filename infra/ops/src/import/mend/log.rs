//! The list of every change, as JSON lines.

use std::cell::Cell;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::Serialize;

use super::Change;
use crate::import::progress::shortened;

const SHOWN_IN_A_DRY_RUN: u64 = 5;

pub struct MendLog {
    /// `None` in a dry run, which writes nothing.
    path: Option<PathBuf>,
    file: Option<File>,
    changes: Cell<u64>,
}

#[derive(Serialize)]
struct Entry<'a> {
    file: &'a str,
    line: u64,
    #[serde(flatten)]
    change: Change,
}

impl MendLog {
    /// An earlier list is added to, so that none is lost.
    pub fn open(path: Option<PathBuf>) -> anyhow::Result<Self> {
        let open = |path: &PathBuf| {
            File::options()
                .create(true)
                .append(true)
                .open(path)
                .with_context(|| format!("cannot write {}", path.display()))
        };
        let file = path.as_ref().map(open).transpose()?;
        Ok(Self { path, file, changes: Cell::new(0) })
    }

    pub fn write(&self, source: &Path, line: u64, change: Change) -> anyhow::Result<()> {
        let entry = serde_json::to_string(&Entry { file: &source.to_string_lossy(), line, change })?;
        self.changes.update(|count| count + 1);
        match self.file.as_ref() {
            Some(mut file) => file.write_all(format!("{entry}\n").as_bytes())?,
            None if self.changes.get() <= SHOWN_IN_A_DRY_RUN => {
                println!("  would mend {}", shortened(&entry))
            }
            None => {}
        }
        Ok(())
    }

    pub fn summary(&self) -> String {
        let listed = self.path.as_ref().map(|path| format!(", listed in {}", path.display()));
        format!("mended: {} changes{}", self.changes.get(), listed.unwrap_or_default())
    }
}
