//! One account's archive from X or Mastodon. Nothing is fetched: pictures come from the archive, or are left out.

mod folder;
mod html;
mod mastodon;
mod mentions;
mod x;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::{Context, bail};
use flockline_model::upload::LARGEST_FILM;
use flockline_model::{Settings, is_valid_username};

use self::folder::Folder;
use super::mend::fit;
use super::new_account::NewAccount;
use super::pipeline::Pipeline;
use super::posts::{self, Attachment, Row};
use super::source::{Line, Source};
use super::subject::Subject;

pub struct Archive {
    contents: Contents,
    /// What messages name, with a post's id for its line.
    source: Source,
    _folder: Folder,
}

/// What a reader of one service's archives fills in.
struct Contents {
    account: NewAccount,
    posts: Vec<Row>,
    left_out: BTreeMap<&'static str, usize>,
}

impl Archive {
    /// With `keeps_orphans`, a reply to a post that is not in the archive stays, to be mended.
    pub fn read(
        path: &Path,
        owner: &Subject,
        limits: &Settings,
        keeps_orphans: bool,
    ) -> anyhow::Result<Self> {
        let read = || {
            let folder = Folder::open(path)?;
            let mut contents = Contents {
                account: NewAccount::bare(owner.clone()),
                posts: Vec::new(),
                left_out: BTreeMap::new(),
            };
            let first = match (x::tweet_files(&folder), folder.file("outbox.json")) {
                (files, _) if !files.is_empty() => {
                    x::read(&folder, &files, limits, &mut contents).map(|()| files[0].clone())?
                }
                (_, Some(outbox)) => {
                    mastodon::read(&folder, &outbox, limits, &mut contents).map(|()| outbox)?
                }
                _ => bail!("it has neither X's data/tweets.js nor Mastodon's outbox.json"),
            };
            contents.finish(limits, keeps_orphans);
            Ok(Self { contents, source: Source::open(first)?.called(path.into()), _folder: folder })
        };
        read().with_context(|| format!("nothing was imported from {}", path.display()))
    }

    /// Returns how many records were refused.
    pub async fn import(self, pipeline: &Pipeline<'_>) -> anyhow::Result<u64> {
        let Contents { account, posts, left_out } = self.contents;
        let refused =
            pipeline.import(&self.source, [Line { number: 0, content: Ok(account) }].into_iter()).await?;
        let line = |row: &Row| {
            let id = row.external_id.as_deref().and_then(|id| id.rsplit('/').next()?.parse().ok());
            Line { number: id.unwrap_or(0), content: Ok(row.clone()) }
        };
        let posts = posts::prepare(|| Ok(posts.iter().map(line)), false)?;
        let refused = refused + pipeline.import(&self.source, posts).await?;
        left_out.iter().for_each(|(what, count)| println!("left out: {what}: {count}"));
        println!("not read: follows, likes, bookmarks, messages and the profile's picture");
        Ok(refused)
    }
}

impl Contents {
    fn leave_out(&mut self, what: &'static str) {
        *self.left_out.entry(what).or_default() += 1;
    }

    /// An account that is there already keeps its own.
    fn set_profile(&mut self, username: Option<&str>, name: Option<&str>, description: Option<&str>) {
        self.account.wished_username = username.filter(|it| is_valid_username(it)).map(String::from);
        self.account.name = name.map(fit::name);
        self.account.description = description.map(fit::description);
    }

    /// `path` is `None` if the archive lacks the file.
    fn attach(
        &mut self,
        row: &mut Row,
        path: Option<std::path::PathBuf>,
        alt_text: Option<&str>,
        is_sensitive: bool,
    ) {
        match path.filter(|path| path.metadata().is_ok_and(|it| it.len() <= LARGEST_FILM)) {
            Some(path) => row.attachments.push(Attachment {
                path,
                alt_text: alt_text.map(|it| fit::characters(it, 1000)),
                is_sensitive,
            }),
            None => self.leave_out("pictures or films that the archive lacks, or that are over 100 MB"),
        }
    }

    fn finish(&mut self, limits: &Settings, keeps_orphans: bool) {
        let mut posts = std::mem::take(&mut self.posts);
        // Ids are numbers, so a shorter one is older.
        posts.sort_by_cached_key(|row| (row.created_at, row.external_id.clone().map(|id| (id.len(), id))));
        let mut kept = HashSet::new();
        for mut row in posts {
            let is_orphan = row.in_reply_to.as_ref().is_some_and(|parent| !kept.contains(parent));
            if is_orphan && !keeps_orphans {
                self.leave_out(
                    "replies to posts that are not imported, which --mend would keep as posts of their own",
                );
            } else if row.attachments.is_empty() && row.text.as_deref().is_none_or(flockline_text::is_blank) {
                self.leave_out("posts with nothing left in them");
            } else {
                let beyond = row.attachments.split_off(limits.max_media.min(row.attachments.len()));
                beyond.iter().for_each(|_| self.leave_out("pictures or films beyond MaxMedia"));
                kept.extend(row.external_id.clone());
                self.posts.push(row);
            }
        }
    }
}
