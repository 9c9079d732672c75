//! An archive as a folder. A packed one is unpacked into a temporary one, less all that is not needed, such as messages.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use flate2::read::MultiGzDecoder;
use tempfile::TempDir;
use zip::ZipArchive;

/// An archive may unpack to so many times its size, and that much more. Text packs about 20 to one, and pictures not at all.
const MOST_GROWTH: u64 = 100;
const SLACK: u64 = 16 << 20;
const MOST_BYTES: u64 = 50 << 30;
const MOST_FILES: usize = 1_000_000;

const MARKS: [&str; 3] = ["tweets.js", "tweet.js", "outbox.json"];
const NEEDED: [&str; 9] = [
    "twitter-circle-tweet",
    "tweet",
    "note-tweet",
    "account.js",
    "profile.js",
    "protected-history.js",
    "outbox.json",
    "actor.json",
    "media_attachments",
];

pub struct Folder {
    /// Where its posts are.
    root: PathBuf,
    _unpacked: Option<TempDir>,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        let unpacked = (!path.is_dir()).then(|| unpack(path)).transpose()?;
        let top = unpacked.as_ref().map_or(path, TempDir::path).canonicalize()?;
        // Whoever packs an archive again tends to put its folder into another.
        let root = [top.clone()].into_iter().chain(folders_in(&top)).flat_map(|it| [it.join("data"), it]);
        let root = root
            .filter_map(|it| it.canonicalize().ok())
            .find(|it| it.starts_with(&top) && MARKS.iter().any(|mark| it.join(mark).is_file()));
        Ok(Self { root: root.unwrap_or(top), _unpacked: unpacked })
    }

    /// `None` unless it is a file, and no `..` or link leads out of the archive on the way to it.
    pub fn file(&self, name: impl AsRef<Path>) -> Option<PathBuf> {
        self.root.join(name).canonicalize().ok().filter(|path| path.starts_with(&self.root) && path.is_file())
    }

    /// The names in one of its folders, in order.
    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten();
        let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        names
    }
}

fn folders_in(path: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path()).filter(|path| path.is_dir())
}

fn unpack(path: &Path) -> Result<TempDir> {
    let (mut file, mut magic) = (File::open(path)?, [0; 2]);
    file.read_exact(&mut magic).and_then(|()| file.rewind()).context("it is empty")?;
    let limit = (MOST_GROWTH * file.metadata()?.len() + SLACK).min(MOST_BYTES);
    let mut unpacking = Unpacking { folder: tempfile::tempdir()?, limit, bytes: 0, files: 0 };
    match &magic {
        b"PK" => {
            let mut zip = ZipArchive::new(BufReader::new(file))
                .context("it is a damaged zip, or its download was cut short")?;
            unpacking.must_have_room(
                zip.decompressed_size().map_or(0, |size| size.try_into().unwrap_or(u64::MAX)),
            )?;
            for index in 0..zip.len() {
                let entry = zip.by_index(index)?;
                // Windows has packed names with its own slashes.
                let (name, is_file) = (PathBuf::from(entry.name()?.replace('\\', "/")), entry.is_file());
                unpacking.add(&name, is_file, entry)?;
            }
        }
        [0x1f, 0x8b] => {
            for entry in
                tar::Archive::new(MultiGzDecoder::new(BufReader::new(file)).take(limit + SLACK)).entries()?
            {
                let entry = entry?;
                let (name, is_file) = (entry.path()?.into_owned(), entry.header().entry_type().is_file());
                unpacking.must_have_room(entry.size())?;
                unpacking.add(&name, is_file, entry)?;
            }
        }
        _ => bail!("it is not a zip, a .tar.gz or a folder"),
    }
    Ok(unpacking.folder)
}

struct Unpacking {
    folder: TempDir,
    limit: u64,
    bytes: u64,
    files: usize,
}

impl Unpacking {
    fn must_have_room(&self, more: u64) -> Result<()> {
        let most = self.limit >> 20;
        ensure!(
            self.bytes.saturating_add(more) <= self.limit,
            "it unpacks to more than {most} MB, which is the most for one of its size"
        );
        ensure!(self.files <= MOST_FILES, "it has more than {MOST_FILES} files");
        Ok(())
    }

    /// It counts what comes out, since a header can lie.
    fn add(&mut self, name: &Path, is_file: bool, content: impl Read) -> Result<()> {
        let stays_inside =
            name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        ensure!(stays_inside, "the path {name:?} leads out of it");
        let is_needed = name
            .iter()
            .filter_map(|part| part.to_str())
            .any(|part| NEEDED.iter().any(|it| part.starts_with(it)));
        self.files += 1;
        if is_file && is_needed && !name.starts_with("__MACOSX") {
            let path = self.folder.path().join(name);
            path.parent().map(fs::create_dir_all).transpose()?;
            self.bytes += io::copy(&mut content.take(self.limit - self.bytes + 1), &mut File::create(path)?)?;
        }
        self.must_have_room(0)
    }
}
