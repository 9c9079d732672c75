use serde::Deserialize;

#[derive(Clone, Deserialize)]
pub struct Post {
    pub author: String,
    pub text: String,
    pub lang: String,
}

/// For each account, those that it follows. An account is its index.
pub type Graph = Vec<Vec<usize>>;
