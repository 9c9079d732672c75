//! Tells how a file is going: progress and bad records on standard error, the totals on standard output.

use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::causes::Causes;
use super::source::Source;

const TERMINAL_INTERVAL: Duration = Duration::from_millis(100);
const LOG_INTERVAL: Duration = Duration::from_secs(5);
const LONGEST_MESSAGE: usize = 400;

/// A message may quote a value of any size. Its two ends say what is wrong.
pub fn shortened(message: &str) -> String {
    if message.len() <= LONGEST_MESSAGE {
        return message.to_owned();
    }
    let (start, end) = (LONGEST_MESSAGE / 2, message.len() - LONGEST_MESSAGE / 2);
    format!(
        "{}…{}",
        &message[..message.floor_char_boundary(start)],
        &message[message.floor_char_boundary(end)..]
    )
}

pub struct Progress<'a> {
    plural: &'static str,
    source: &'a Source,
    /// Hidden when standard error is not a terminal.
    spinner: ProgressBar,
    shown_at: Instant,
    accepted: u64,
    refused: u64,
    /// In a dry run, refusals are counted by their cause, and told at the end.
    causes: Option<Causes>,
}

impl<'a> Progress<'a> {
    pub fn start(plural: &'static str, source: &'a Source) -> Self {
        eprintln!("{plural}: importing {}", source.path().display());
        Self {
            plural,
            source,
            spinner: ProgressBar::new_spinner(),
            shown_at: Instant::now(),
            accepted: 0,
            refused: 0,
            causes: None,
        }
    }

    pub fn grouping(self, groups: bool) -> Self {
        Self { causes: groups.then(Causes::default), ..self }
    }

    pub fn accepted(&mut self) {
        self.accepted += 1;
        self.show();
    }

    pub fn refused(&mut self, line: u64, reason: &str) {
        self.refused += 1;
        match &mut self.causes {
            Some(causes) => causes.add(line, reason),
            None => self.tell(line, reason),
        }
        self.show();
    }

    pub fn tell(&self, line: u64, message: &str) {
        self.spinner.suspend(|| eprintln!("{}:{line}: {}", self.source.path().display(), shortened(message)));
    }

    /// Returns how many records were refused.
    pub fn finish(self) -> u64 {
        self.spinner.finish_and_clear();
        println!("{}", self.totals());
        self.causes
            .iter()
            .flat_map(|causes| causes.lines(self.source.path()))
            .for_each(|line| println!("{line}"));
        self.refused
    }

    fn show(&mut self) {
        let is_log = self.spinner.is_hidden();
        if self.shown_at.elapsed() < if is_log { LOG_INTERVAL } else { TERMINAL_INTERVAL } {
            return;
        }
        self.shown_at = Instant::now();
        let status = format!("{}, {}% read", self.totals(), self.source.percent_read());
        if is_log {
            eprintln!("{status}");
        } else {
            self.spinner.set_message(status);
            self.spinner.tick();
        }
    }

    fn totals(&self) -> String {
        let Self { plural, accepted, refused, .. } = self;
        // Scripts read this line, so it keeps the wording that it was released with.
        format!(
            "{plural}: {accepted} taken, {refused} refused in {:.1} s",
            self.spinner.elapsed().as_secs_f64()
        )
    }
}
