//! Turns a file, plain or gzipped, into text or numbered lines.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use indicatif::{ProgressBar, ProgressDrawTarget};

const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];
/// Far above the API's limit on a body, because a record may have keys that are ignored.
pub const LONGEST_LINE: usize = 1 << 20;
pub const NOT_UTF8: &str =
    "the line is not UTF-8; save the file as UTF-8, or say what it is, as in --encoding windows-1252";

/// What a line of a file holds, or why it is of no use.
#[derive(Debug, PartialEq)]
pub struct Line<T> {
    pub number: u64,
    pub content: Result<T, String>,
}

impl<T> Line<T> {
    pub fn and_then<U>(self, parse: impl FnOnce(T) -> Result<U, String>) -> Line<U> {
        Line { number: self.number, content: self.content.and_then(parse) }
    }
}

pub struct Source {
    path: PathBuf,
    file: File,
    /// `None` is UTF-8. A byte-order mark overrides it.
    encoding: Option<&'static Encoding>,
    bytes_read: ProgressBar,
}

impl Source {
    pub fn open(path: PathBuf) -> anyhow::Result<Self> {
        let mut file = File::open(&path).with_context(|| format!("cannot open {}", path.display()))?;
        let metadata = file.metadata()?;
        ensure!(!metadata.is_dir(), "{} is a folder, not a file", path.display());
        if !metadata.is_file() {
            file = copy_of(file).with_context(|| format!("cannot keep a copy of {}", path.display()))?;
        }
        let size = Some(file.metadata()?.len());
        Ok(Self {
            path,
            file,
            encoding: None,
            bytes_read: ProgressBar::with_draw_target(size, ProgressDrawTarget::hidden()),
        })
    }

    pub fn encoded_in(self, encoding: Option<&'static Encoding>) -> Self {
        Self { encoding, ..self }
    }

    #[cfg(test)]
    pub fn holding(text: &str) -> Self {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        Self::open(file.path().into()).unwrap()
    }

    /// For a file that messages should call by another name.
    pub fn called(self, path: PathBuf) -> Self {
        Self { path, ..self }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn percent_read(&self) -> u64 {
        (100 * self.bytes_read.position()).checked_div(self.bytes_read.length().unwrap_or(0)).unwrap_or(100)
    }

    /// From the start, each time.
    pub fn text(&self) -> anyhow::Result<Box<dyn BufRead + '_>> {
        self.bytes_read.reset();
        let text = (&self.file)
            .rewind()
            .and_then(|()| decoded(self.bytes_read.wrap_read(&self.file), self.encoding));
        text.with_context(|| format!("cannot read {}", self.path.display()))
    }

    /// Likewise.
    pub fn lines(&self) -> anyhow::Result<Lines<'_>> {
        self.text().map(Lines::of)
    }
}

fn decoded<'a>(
    bytes: impl Read + 'a,
    encoding: Option<&'static Encoding>,
) -> io::Result<Box<dyn BufRead + 'a>> {
    let mut bytes = BufReader::new(bytes);
    let is_gzipped = bytes.fill_buf()?.starts_with(GZIP_MAGIC);
    let bytes: Box<dyn Read> =
        if is_gzipped { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) };
    let text = DecodeReaderBytesBuilder::new()
        .encoding(encoding)
        .bom_override(true)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes);
    Ok(Box::new(BufReader::new(text)))
}

/// Every file is read more than once, which a pipe cannot be.
fn copy_of(mut pipe: File) -> io::Result<File> {
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut pipe, &mut copy)?;
    Ok(copy)
}

/// The lines that are neither blank nor comments, without their line endings.
pub struct Lines<'a> {
    text: Box<dyn BufRead + 'a>,
    number: u64,
    keeps_comments: bool,
}

impl<'a> Lines<'a> {
    fn of(text: Box<dyn BufRead + 'a>) -> Self {
        Self { text, number: 0, keeps_comments: false }
    }

    #[cfg(test)]
    pub fn new(bytes: impl Read + 'a) -> io::Result<Self> {
        decoded(bytes, None).map(Self::of)
    }

    pub fn with_comments(self) -> Self {
        Self { keeps_comments: true, ..self }
    }

    fn read_line(&mut self) -> io::Result<Option<Result<String, String>>> {
        let mut bytes = Vec::new();
        if self.text.by_ref().take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        if bytes.len() > LONGEST_LINE && !bytes.ends_with(b"\n") {
            self.text.skip_until(b'\n')?;
            return Ok(Some(Err("the line is longer than 1 MB; each record needs a line of its own".into())));
        }
        Ok(Some(text_of(&bytes)))
    }
}

impl Iterator for Lines<'_> {
    type Item = Line<String>;

    fn next(&mut self) -> Option<Line<String>> {
        loop {
            self.number += 1;
            let content = self.read_line().unwrap_or_else(|error| {
                self.text = Box::new(io::empty());
                Some(Err(format!("the file cannot be read from here on: {error}")))
            })?;
            let is_skipped =
                |line: &str| line.trim().is_empty() || (!self.keeps_comments && comment(line).is_some());
            if !content.as_deref().is_ok_and(is_skipped) {
                return Some(Line { number: self.number, content });
            }
        }
    }
}

fn text_of(line: &[u8]) -> Result<String, String> {
    let text = str::from_utf8(line).map_err(|_| NOT_UTF8)?;
    // Files that were joined with `cat` have byte-order marks in the middle.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']);
    if text.contains('\r') {
        return Err("a line ends in a lone CR; save the file with LF or CRLF".into());
    }
    Ok(text.to_owned())
}

/// What a line says, if it is a comment.
pub fn comment(line: &str) -> Option<&str> {
    ["#", "%", "//"].iter().find_map(|sign| line.trim_start().strip_prefix(sign))
}

#[cfg(test)]
mod tests {
    use flate2::Compression;
    use flate2::read::GzEncoder;

    use super::*;

    /// Each line's number, and its text unless it is bad.
    fn read(bytes: &[u8]) -> Vec<(u64, Option<String>)> {
        Lines::new(bytes).unwrap().map(|line| (line.number, line.content.ok())).collect()
    }

    fn gzip(text: &str) -> Vec<u8> {
        let mut bytes = Vec::new();
        GzEncoder::new(text.as_bytes(), Compression::fast()).read_to_end(&mut bytes).unwrap();
        bytes
    }

    #[test]
    fn how_a_file_was_saved_changes_neither_its_lines_nor_their_numbers() {
        let text = "# a comment\nzoë ben\n\n  \nben cy";
        let windows = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
        let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let joined = [gzip("# a comment\nzoë ben\n"), gzip("\u{feff}\n\nben cy\n")].concat();

        for bytes in [text.into(), gzip(&windows), windows.into(), utf16, joined] {
            assert_eq!(read(&bytes), [(2, Some("zoë ben".into())), (5, Some("ben cy".into()))]);
        }
    }

    #[test]
    fn an_unreadable_line_spoils_only_itself() {
        for bad in [b"zo\xeb ben".into(), b"# old Mac\rada ben".into(), vec![b'x'; 3 * LONGEST_LINE]] {
            assert_eq!(read(&[&bad, &b"\nben cy"[..]].concat()), [(1, None), (2, Some("ben cy".into()))]);
        }
    }

    #[test]
    fn a_truncated_archive_ends_in_one_bad_line() {
        let whole = gzip("ada ben\nben cy\n");
        let lines = read(&whole[..whole.len() - 4]);
        assert_eq!(lines, [(1, Some("ada ben".into())), (2, Some("ben cy".into())), (3, None)]);
    }
}
