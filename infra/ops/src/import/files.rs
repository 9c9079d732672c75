//! The files of one import, in the order in which they go in.

use std::path::PathBuf;

use encoding_rs::Encoding;

use super::communities::{Membership, NewCommunity};
use super::naming::Naming;
use super::new_account::NewAccount;
use super::pipeline::Pipeline;
use super::source::Source;
use super::vocabulary::{ACCOUNTS, COMMUNITIES, LIKES, MEMBERSHIPS, POSTS};
use super::{accounts, follows, keys, likes, posts, survey};

const TABLES: [&str; 6] = ["accounts", "follows", "communities", "memberships", "posts", "likes"];

/// Each of the first six may be CSV or TSV with a header, JSON lines or a JSON array, and may be gzipped.
#[derive(clap::Args)]
#[group(required = true, multiple = true)]
pub struct Paths {
    /// CSV, TSV or JSON, as are the next five: subject, username?, name?, description?, profile_image_url?, protected?, custom?
    #[arg(long, value_name = "FILE")]
    accounts: Option<PathBuf>,
    /// follower, followee, pending?. Or just two subjects a line, the follower first
    #[arg(long, value_name = "FILE")]
    follows: Option<PathBuf>,
    /// external_id, name, description?, access?, join_policy?, custom?, admin?
    #[arg(long, value_name = "FILE")]
    communities: Option<PathBuf>,
    /// community, subject, role?
    #[arg(long, value_name = "FILE")]
    memberships: Option<PathBuf>,
    /// author, text, created_at?, lang?, external_id?, in_reply_to?, retweet_of?, media?, category?, custom?, community?
    #[arg(long, value_name = "FILE")]
    posts: Option<PathBuf>,
    /// subject, external_id, author?, created_at?
    #[arg(long, value_name = "FILE")]
    likes: Option<PathBuf>,
    /// One account's archive from X or Mastodon, packed or as a folder
    #[arg(long, value_name = "FILE", requires = "owner", conflicts_with_all = TABLES, conflicts_with = "export")]
    pub archive: Option<PathBuf>,
    /// What `flockline export` wrote. Every id stays the same
    #[arg(long, value_name = "FILE", conflicts_with_all = TABLES)]
    pub export: Option<PathBuf>,
}

pub struct Files {
    accounts: Option<Source>,
    follows: Option<Source>,
    communities: Option<Source>,
    memberships: Option<Source>,
    posts: Option<Source>,
    likes: Option<Source>,
}

impl Files {
    /// All at once, since a mistyped name should stop the import now, not after an hour of follows.
    pub fn open(paths: &Paths, encoding: Option<&'static Encoding>) -> anyhow::Result<Self> {
        let open = |path: &Option<PathBuf>| {
            path.clone().map(|path| Source::open(path).map(|it| it.encoded_in(encoding))).transpose()
        };
        Ok(Self {
            accounts: open(&paths.accounts)?,
            follows: open(&paths.follows)?,
            communities: open(&paths.communities)?,
            memberships: open(&paths.memberships)?,
            posts: open(&paths.posts)?,
            likes: open(&paths.likes)?,
        })
    }

    /// Fails if anything is in doubt.
    pub fn survey(&self, naming: &Naming, tells_all: bool) -> anyhow::Result<()> {
        let mut surveys = Vec::new();
        for (source, kind) in [
            (&self.accounts, Some(&ACCOUNTS)),
            (&self.follows, None),
            (&self.communities, Some(&COMMUNITIES)),
            (&self.memberships, Some(&MEMBERSHIPS)),
            (&self.posts, Some(&POSTS)),
            (&self.likes, Some(&LIKES)),
        ] {
            let Some(source) = source else { continue };
            let survey = match kind {
                Some(kind) if kind.name == ACCOUNTS.name => accounts::survey(source, naming)?,
                Some(kind) => keys::survey(source, kind, naming)?,
                None => follows::survey(source, naming)?,
            };
            surveys.push((source, survey));
        }
        survey::conclude(surveys, naming, tells_all)
    }

    /// Those that can be read.
    pub fn accounts<'a>(&'a self, naming: &'a Naming) -> anyhow::Result<impl Iterator<Item = NewAccount>> {
        let lines = self.accounts.as_ref().map(|source| keys::read(source, &ACCOUNTS, naming)).transpose()?;
        Ok(lines.into_iter().flatten().filter_map(|line| line.content.ok()))
    }

    /// Returns how many records were refused.
    pub async fn import(&self, pipeline: &Pipeline<'_>, naming: &Naming) -> anyhow::Result<u64> {
        let mut refused = 0;
        if let Some(source) = &self.accounts {
            refused += pipeline.import(source, keys::read::<NewAccount>(source, &ACCOUNTS, naming)?).await?;
        }
        if let Some(source) = &self.follows {
            refused += pipeline.import(source, follows::read(source, naming)?).await?;
        }
        if let Some(source) = &self.communities {
            refused +=
                pipeline.import(source, keys::read::<NewCommunity>(source, &COMMUNITIES, naming)?).await?;
        }
        if let Some(source) = &self.memberships {
            refused +=
                pipeline.import(source, keys::read::<Membership>(source, &MEMBERSHIPS, naming)?).await?;
        }
        if let Some(source) = &self.posts {
            let posts = posts::prepare(|| posts::rows(source, naming), pipeline.destination.is_rehearsal())?;
            refused += pipeline.import(source, posts).await?;
        }
        if let Some(source) = &self.likes {
            refused += pipeline.import(source, likes::read(source, self.posts.as_ref(), naming)?).await?;
        }
        Ok(refused)
    }
}
