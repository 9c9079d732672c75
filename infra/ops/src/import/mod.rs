//! `flockline import`: streams a database's files, or an archive, into the API.
//!
//! Each file is read once for anything that it may not mean as we would take it, before any is imported.
//! Nothing is remembered between runs. Every request is safe to repeat, so to resume is to run again.

mod accounts;
mod archive;
mod causes;
mod cell;
mod communities;
mod destination;
mod failure;
mod files;
mod follows;
mod input;
mod json;
mod keys;
mod likes;
mod limits;
mod mend;
mod name;
mod naming;
mod new_account;
mod pipeline;
mod posts;
mod privacy;
mod progress;
mod restore;
mod rewritten;
mod source;
mod subject;
mod survey;
mod time;
mod vocabulary;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::ensure;
use encoding_rs::Encoding;

use self::archive::Archive;
use self::destination::Destination;
use self::files::{Files, Paths};
use self::mend::{MendLog, Mender};
use self::naming::Naming;
use self::pipeline::Pipeline;
use self::source::Source;
use self::subject::Subject;
use crate::client::{Client, Rehearsal};
use crate::deployed::Deployed;
use crate::site::Target;

#[derive(clap::Args)]
pub struct Import {
    #[command(flatten)]
    paths: Paths,
    /// With --archive: the subject whose account it becomes
    #[arg(long = "as", value_name = "SUBJECT", requires = "archive", value_parser = |text: &str| Subject::new(text.into()))]
    owner: Option<Subject>,
    #[command(flatten)]
    naming: Naming,
    /// What the files are saved in, if not UTF-8, such as windows-1252
    #[arg(long, value_name = "NAME", value_parser = |name: &str| Encoding::for_label(name.as_bytes()).ok_or("there is no such encoding"))]
    encoding: Option<&'static Encoding>,
    /// Says how the files are understood, what would be refused and what it would cost, and writes nothing
    #[arg(long, conflicts_with = "export")]
    dry_run: bool,
    /// Fits a record that would be refused, such as a long post or a username with a dot, and lists each change
    #[arg(long, conflicts_with = "export")]
    mend: bool,
    /// Where --mend lists its changes
    #[arg(long, value_name = "FILE", default_value = "mended.jsonl")]
    mend_log: PathBuf,
    /// Changes the profiles and posts that are there already to what the files now say
    #[arg(long, conflicts_with = "export")]
    update: bool,
    /// The stack's MaxTweetLength, for --dry-run and --mend where the stack cannot be asked [default: 280]
    #[arg(long, value_name = "N")]
    max_tweet_length: Option<usize>,
    #[command(flatten)]
    target: Target,
    /// With the --url of a deployed API: a service token
    #[arg(long, env = "FLOCKLINE_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// How many records are sent at once
    #[arg(long, value_name = "N", default_value = "16")]
    concurrency: NonZeroUsize,
}

impl Import {
    /// Succeeds only if every record was accepted.
    pub async fn run(self) -> anyhow::Result<()> {
        if let Some(source) = self.paths.export.clone().map(Source::open).transpose()? {
            return all_accepted(
                restore::restore(&self.target.site().await?.store, &source, self.concurrency).await?,
            );
        }
        let files = Files::open(&self.paths, self.encoding)?;
        files.survey(&self.naming, self.dry_run)?;
        let needs_limits = self.dry_run || self.mend || self.paths.archive.is_some();
        let limits =
            if needs_limits { Some(limits::of(&self.target, self.max_tweet_length).await?) } else { None };
        let archive = match (&self.paths.archive, &self.owner, &limits) {
            (Some(path), Some(owner), Some(limits)) => Some(Archive::read(path, owner, limits, self.mend)?),
            _ => None,
        };
        let client = match (limits.clone().filter(|_| self.dry_run), &self.target.stack) {
            (Some(limits), _) => Client::Rehearsal(Rehearsal::new(limits).into()),
            (None, Some(name)) => Client::invoking(Deployed::find(name).await?).await?,
            (None, None) => Client::connect(self.target.url()?, self.token).await?,
        };
        let mender = match limits.filter(|_| self.mend) {
            Some(limits) => Some(Mender::new(limits, files.accounts(&self.naming)?)),
            None => None,
        };
        let destination = &Destination::new(client, mender, self.update);
        let log = &MendLog::open((self.mend && !self.dry_run).then_some(self.mend_log))?;
        let pipeline = Pipeline { destination, concurrency: self.concurrency, log };
        let refused = match archive {
            Some(archive) => archive.import(&pipeline).await?,
            None => files.import(&pipeline, &self.naming).await?,
        };
        if self.mend {
            println!("{}", log.summary());
        }
        match destination.rehearsal() {
            Some(rehearsal) => report(rehearsal)?,
            None => println!("{}", destination.census()),
        }
        all_accepted(refused)
    }
}

fn report(rehearsal: &Rehearsal) -> anyhow::Result<()> {
    println!("as they would be stored:");
    rehearsal.examples().iter().for_each(|example| println!("  {}", progress::shortened(example)));
    let totals = rehearsal.totals();
    println!(
        "in all: {} accounts, {} follows, memberships and likes, {} posts with {} deliveries to followers, {} MB of uploads",
        totals.accounts,
        totals.relations,
        totals.posts,
        totals.followers_reached,
        totals.uploaded_bytes.div_ceil(1 << 20)
    );
    println!("on AWS that would cost about ${:.2}, once", totals.dollars()?.max(0.01));
    println!("this was a dry run, as if into an empty stack: nothing was written");
    Ok(())
}

fn all_accepted(refused: u64) -> anyhow::Result<()> {
    ensure!(refused == 0, "not every record was taken: correct the {refused} named above and run this again");
    Ok(())
}
