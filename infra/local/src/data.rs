//! The folder in which a local stack keeps its state.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

/// Without a folder it keeps nothing: writes vanish, and reads find nothing.
#[derive(Clone)]
pub struct Data(Option<PathBuf>);

impl Data {
    pub fn open(folder: Option<&Path>) -> Result<Self> {
        if let Some(folder) = folder {
            let mut builder = DirBuilder::new();
            // It will hold the key that signs tokens.
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
            let created = builder.recursive(true).create(folder);
            created.with_context(|| format!("cannot create the data folder {}", folder.display()))?;
        }
        Ok(Self(folder.map(std::path::absolute).transpose()?))
    }

    /// Keeps other servers out until the file is closed, however this process ends.
    pub fn lock(&self) -> Result<Option<File>> {
        let Some(folder) = &self.0 else { return Ok(None) };
        let cannot_lock = || format!("cannot lock the data folder {}", folder.display());
        let file = File::create(folder.join("lock")).with_context(cannot_lock)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::Error(error)) => Err(error).with_context(cannot_lock),
            Err(TryLockError::WouldBlock) => bail!(
                "another server is using {}: stop it, or choose --data DIR or --memory",
                folder.display()
            ),
        }
    }

    pub fn path(&self, name: &str) -> Option<PathBuf> {
        self.0.as_ref().map(|folder| folder.join(name))
    }

    pub fn read(&self, name: &str) -> Result<Option<String>> {
        let Some(path) = self.path(name) else { return Ok(None) };
        match fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some).with_context(|| format!("cannot read {}", path.display())),
        }
    }

    /// Replaces the file wholly or not at all.
    pub fn write(&self, name: &str, contents: &str) -> Result<()> {
        let Some(path) = self.path(name) else { return Ok(()) };
        let write = || {
            let draft = path.with_extension("new");
            let mut file = File::create(&draft)?;
            file.write_all(contents.as_bytes())?;
            file.sync_all()?;
            fs::rename(draft, &path)
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }
}
