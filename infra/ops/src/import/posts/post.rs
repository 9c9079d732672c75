//! A post that is ready to be sent.

use flockline_model::{TweetId, UploadId};
use http::StatusCode;
use jiff::Timestamp;

use super::body::Body;
use super::row::{Attachment, Row};
use super::threads::Parent;
use crate::import::destination::Destination;
use crate::import::failure::Failure;
use crate::import::name::{Name, PostName};
use crate::import::pipeline::{Record, Remark};

const KNOWN_BY_CONTENT: &str = "an earlier import has brought the same post; to tell them apart by their ids, say --column external_id=NAME";

pub struct Post {
    pub row: Row,
    pub parent: Option<Parent>,
    pub created_at: Timestamp,
    /// Stands in for an external id, so that the server knows this post when it comes again.
    pub key: Option<String>,
}

impl Post {
    pub fn parent_in_file(&self) -> Option<&PostName> {
        self.parent.as_ref()?.in_file()
    }
}

impl Record for Post {
    const PLURAL: &str = "posts";

    fn claims(&self) -> Vec<Name> {
        self.row.name().map(Name::Post).into_iter().collect()
    }

    fn needs(&self) -> Option<Name> {
        self.parent_in_file().cloned().map(Name::Post)
    }

    async fn send(self, destination: &Destination) -> Result<Vec<Remark>, Failure> {
        let Self { mut row, parent, created_at, key } = self;
        // Past 1,000 posts a second, the times that we give would run ahead of the clock.
        if let (None, Ok(lead)) = (row.created_at, created_at.duration_since(Timestamp::now()).try_into()) {
            tokio::time::sleep(lead).await;
        }
        let mut remarks = Vec::new();
        let linked = link(&mut row, parent, destination, &mut remarks).await?;
        if let Some(original) = linked.filter(|_| row.is_retweet()) {
            return destination
                .react("retweets", &row.author, original, Some(created_at))
                .await
                .map(|()| remarks);
        }
        remarks
            .extend(destination.mender.iter().flat_map(|mender| mender.post(&mut row)).map(Remark::Mended));
        let (author, name, has_new_id) = (row.author.clone(), row.name(), row.shape.has_new_id);
        // Its files would get other ids, and make it another post.
        if let Some(name) = name.as_ref().filter(|_| !row.attachments.is_empty())
            && destination.find(name).await?.is_some()
        {
            return Ok(remarks);
        }
        let community = match &row.community {
            Some(external_id) => Some(destination.community(external_id).await?),
            None => None,
        };
        let uploads = upload(&row, destination, &mut remarks).await?;
        let mut body = Body::new(row, linked, community, uploads, (created_at, key));
        let Err(conflict) = destination.post(&author, &body).await? else { return Ok(remarks) };
        let found = match &name {
            Some(name) => destination.find(name).await?,
            None => None,
        };
        match found {
            Some(id) if destination.updates => destination.post(&author, &body.into_edit_of(id)).await??,
            // Another post of ours says the same.
            None if has_new_id && destination.has_external_id(&author, &conflict).await? => {
                body.forget_key();
                destination.post(&author, &body).await??
            }
            None if has_new_id => remarks.push(Remark::Note(KNOWN_BY_CONTENT.into())),
            None if destination.updates && name.is_some() => {
                remarks.push(Remark::Note("it has been deleted here, and stays so".into()))
            }
            _ => return Err(Failure::Record(format!("{conflict}; --update brings edits across"))),
        }
        Ok(remarks)
    }
}

/// The tweet that the row answers or retweets.
async fn link(
    row: &mut Row,
    parent: Option<Parent>,
    destination: &Destination,
    remarks: &mut Vec<Remark>,
) -> Result<Option<TweetId>, Failure> {
    let Some(parent) = parent else { return Ok(None) };
    match (parent.find(destination).await, &destination.mender) {
        (Err(Failure::Record(_)), Some(mender))
            if parent.is_nowhere_in_file() && row.in_reply_to.is_some() =>
        {
            remarks.extend(mender.orphan(row).into_iter().map(Remark::Mended));
            Ok(None)
        }
        (found, _) => found.map(|(id, remark)| {
            remarks.extend(remark);
            Some(id)
        }),
    }
}

/// A file that is refused for what it is does not take its post with it.
async fn upload(
    row: &Row,
    destination: &Destination,
    remarks: &mut Vec<Remark>,
) -> Result<Vec<UploadId>, Failure> {
    let mut uploads = Vec::new();
    for Attachment { path, alt_text, is_sensitive } in &row.attachments {
        let bytes = std::fs::read(path)
            .map_err(|error| Failure::Record(format!("a file of its cannot be read: {error}")))?;
        match destination.upload(&row.author, &bytes, alt_text.as_deref(), *is_sensitive).await {
            Err(error) if error.status() == Some(StatusCode::BAD_REQUEST) => {
                remarks.push(Remark::Note(format!("a file is left out: {error}")))
            }
            uploaded => uploads.push(uploaded?),
        }
    }
    Ok(uploads)
}
