//! `flockline import`: streams accounts, follows, communities and posts from files into the API.
//!
//! Each file is read once for anything that it may not mean as we would take it, before any is imported.
//! Nothing is remembered between runs. Every request is safe to repeat, so to resume is to run again.

mod accounts;
mod communities;
mod destination;
mod failure;
mod follows;
mod json;
mod keys;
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

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::ensure;

use self::communities::{Membership, NewCommunity};
use self::destination::Destination;
use self::naming::Naming;
use self::new_account::NewAccount;
use self::pipeline::Pipeline;
use self::source::Source;
use crate::client::Client;
use crate::deployed::Deployed;
use crate::site::Target;

#[derive(clap::Args)]
pub struct Import {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    naming: Naming,
    #[command(flatten)]
    target: Target,
    /// With the --url of a deployed API: a service token
    #[arg(long, env = "FLOCKLINE_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// How many records are sent at once
    #[arg(long, value_name = "N", default_value = "16")]
    concurrency: NonZeroUsize,
}

#[derive(clap::Args)]
#[group(required = true, multiple = true)]
struct Files {
    /// JSON lines: {subject, username?, name?, description?, profile_image_url?, custom?}
    #[arg(long, value_name = "FILE")]
    accounts: Option<PathBuf>,
    /// Two subjects a line: the follower, then the account followed
    #[arg(long, value_name = "FILE")]
    follows: Option<PathBuf>,
    /// JSON lines: {external_id, name, description?, access?, join_policy?, custom?, admin?}
    #[arg(long, value_name = "FILE")]
    communities: Option<PathBuf>,
    /// JSON lines: {community, subject, role?}
    #[arg(long, value_name = "FILE")]
    memberships: Option<PathBuf>,
    /// JSON lines: {author, text, created_at?, lang?, external_id?, in_reply_to?, media?, custom?, community?}
    #[arg(long, value_name = "FILE")]
    posts: Option<PathBuf>,
    /// What `flockline export` wrote. Every id stays the same
    #[arg(long, value_name = "FILE", conflicts_with_all = ["accounts", "follows", "communities", "memberships", "posts"])]
    export: Option<PathBuf>,
}

impl Import {
    /// Succeeds only if every record was accepted.
    pub async fn run(self) -> anyhow::Result<()> {
        let Self { files, naming, target, token, concurrency } = self;
        if let Some(source) = files.export.map(Source::open).transpose()? {
            return all_accepted(restore::restore(&target.site().await?.store, &source, concurrency).await?);
        }
        // A mistyped name should stop the import now, not after an hour of follows.
        let accounts = files.accounts.map(Source::open).transpose()?;
        let follows = files.follows.map(Source::open).transpose()?;
        let communities = files.communities.map(Source::open).transpose()?;
        let memberships = files.memberships.map(Source::open).transpose()?;
        let posts = files.posts.map(Source::open).transpose()?;

        let mut surveys = Vec::new();
        for (source, keys) in [
            (&accounts, Some(accounts::KEYS)),
            (&follows, None),
            (&communities, Some(communities::KEYS)),
            (&memberships, Some(communities::MEMBERSHIP_KEYS)),
            (&posts, Some(posts::KEYS)),
        ] {
            let Some(source) = source else { continue };
            surveys.push((
                source,
                match keys {
                    Some(keys) => keys::survey(source.lines()?, keys, &naming),
                    None => follows::survey(source.lines()?, &naming),
                },
            ));
        }
        survey::conclude(surveys, &naming)?;

        let destination = Destination::new(match &target.stack {
            Some(name) => Client::invoking(Deployed::find(name).await?).await?,
            None => Client::connect(target.url()?, token).await?,
        });
        let pipeline = Pipeline { destination: &destination, concurrency };
        let mut refused = 0;
        if let Some(source) = accounts {
            let accounts = keys::read::<NewAccount>(source.lines()?, accounts::KEYS, &naming);
            refused += pipeline.import(&source, accounts).await?;
        }
        if let Some(source) = follows {
            refused += pipeline.import(&source, follows::read(source.lines()?, &naming)).await?;
        }
        if let Some(source) = communities {
            refused += pipeline
                .import(&source, keys::read::<NewCommunity>(source.lines()?, communities::KEYS, &naming))
                .await?;
        }
        if let Some(source) = memberships {
            let memberships =
                keys::read::<Membership>(source.lines()?, communities::MEMBERSHIP_KEYS, &naming);
            refused += pipeline.import(&source, memberships).await?;
        }
        if let Some(source) = posts {
            refused += pipeline.import(&source, posts::read(&source, &naming)?).await?;
        }

        println!("{}", destination.census());
        all_accepted(refused)
    }
}

fn all_accepted(refused: u64) -> anyhow::Result<()> {
    ensure!(refused == 0, "not every record was taken: correct the {refused} named above and run this again");
    Ok(())
}
