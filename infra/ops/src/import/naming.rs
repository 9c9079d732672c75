//! What the user says about the columns and keys of their files.

use std::str::FromStr;

use heck::ToSnakeCase;

use itertools::Itertools;

use super::{accounts, communities, follows, posts};

#[derive(Default, clap::Args)]
pub struct Naming {
    /// Says what a file calls one of our columns or keys, as in `follower=fan_id`. A column may be given by number
    #[arg(long = "column", value_name = "OURS=THEIRS")]
    pub columns: Vec<Column>,
    /// Leaves a column or key out on purpose
    #[arg(long = "ignore", value_name = "KEY")]
    ignored: Vec<String>,
}

#[derive(Clone)]
pub struct Column {
    pub ours: &'static str,
    pub theirs: String,
}

impl FromStr for Column {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (ours, theirs) = text.split_once('=').ok_or("write it as OURS=THEIRS")?;
        let known =
            [accounts::KEYS, follows::COLUMNS, posts::KEYS, communities::KEYS, communities::MEMBERSHIP_KEYS]
                .concat();
        let known = known.into_iter().unique().collect_vec();
        match known.iter().find(|known| is_same(known, ours)) {
            Some(ours) => Ok(Self { ours, theirs: theirs.to_owned() }),
            None => Err(format!("`{ours}` is none of {}", known.join(", "))),
        }
    }
}

impl Naming {
    pub fn theirs(&self, ours: &str) -> Option<&str> {
        self.columns.iter().rfind(|column| column.ours == ours).map(|column| column.theirs.as_str())
    }

    pub fn ignores(&self, key: &str) -> bool {
        self.ignored.iter().any(|ignored| is_same(ignored, key))
    }
}

/// `createdAt`, `Created At` and `created_at` are all `createdat`.
pub fn plain(name: &str) -> String {
    name.to_lowercase().replace(['_', '-', ' '], "")
}

pub fn is_same(one: &str, other: &str) -> bool {
    plain(one) == plain(other)
}

/// `isDM` and `Is DM` are both `is` and `dm`.
pub fn words(name: &str) -> Vec<String> {
    name.to_snake_case().split('_').map(str::to_owned).collect()
}
