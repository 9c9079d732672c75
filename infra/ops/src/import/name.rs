use super::subject::Subject;

/// Something that only one record can have.
#[derive(PartialEq, Eq, Hash)]
pub enum Name {
    Subject(Subject),
    Username(String),
    Post(PostName),
    /// By its external id.
    Community(String),
}

/// An external id is unique only among its author's posts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PostName {
    pub author: Subject,
    pub external_id: String,
}
