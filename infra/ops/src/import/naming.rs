//! What the user says about the columns and keys of their files.

use std::str::FromStr;

use heck::ToSnakeCase;
use itertools::Itertools;

use super::time::Times;
use super::vocabulary::{self, Kind};

const CUSTOM: &str = "custom.";

#[derive(Default, clap::Args)]
pub struct Naming {
    /// Says what a file calls one of our keys, as in `text=body`. For one file alone, `likes.subject=fan_id`. To keep a
    /// column in `custom`, `custom.km=distance`. A column of follows may be given by number
    #[arg(long = "column", value_name = "OURS=THEIRS")]
    pub columns: Vec<Column>,
    /// Keeps columns in `custom`, under their own names
    #[arg(long = "custom", value_name = "KEYS", value_delimiter = ',')]
    gathered: Vec<String>,
    /// Leaves a column or key out on purpose
    #[arg(long = "ignore", value_name = "KEY")]
    ignored: Vec<String>,
    #[command(flatten)]
    pub times: Times,
}

#[derive(Clone)]
pub struct Column {
    /// `None` for every file that has the key.
    kind: Option<&'static str>,
    /// One of our keys, or one in `custom`, after `custom.`.
    pub ours: String,
    pub theirs: String,
}

impl FromStr for Column {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (ours, theirs) = text.split_once('=').ok_or("write it as OURS=THEIRS")?;
        let named = vocabulary::ALL
            .into_iter()
            .find_map(|kind| Some((kind, ours.strip_prefix(kind.name)?.strip_prefix('.')?)));
        let (kind, ours) = named.map_or((None, ours), |(kind, ours)| (Some(kind), ours));
        let kinds = kind.map_or(vocabulary::ALL.to_vec(), |kind| vec![kind]);
        let known = kinds.iter().flat_map(|kind| kind.keys).map(|key| key.name).unique().collect_vec();
        let ours = match known.iter().find(|known| is_same(known, ours)) {
            Some(known) => known,
            None if ours.len() > CUSTOM.len() && ours.starts_with(CUSTOM) => ours,
            None => return Err(format!("`{ours}` is none of {}", known.join(", "))),
        };
        Ok(Self { kind: kind.map(|kind| kind.name), ours: ours.into(), theirs: theirs.into() })
    }
}

impl Column {
    fn applies_to(&self, kind: &Kind) -> bool {
        // In a table that joins two others, `id` is the row's own.
        let is_own_id = is_same(&self.theirs, "id") && ["likes", "memberships"].contains(&kind.name);
        self.kind.map_or(!is_own_id, |only| only == kind.name)
    }
}

impl Naming {
    /// What is said of one file wins over what is said of all.
    pub fn theirs(&self, kind: &Kind, ours: &str) -> Option<&str> {
        let said = self.columns.iter().filter(|column| column.ours == ours && column.applies_to(kind));
        said.max_by_key(|column| column.kind.is_some()).map(|column| column.theirs.as_str())
    }

    /// The key in `custom` that their column goes to, if any.
    pub fn gathers(&self, kind: &Kind, theirs: &str) -> Option<&str> {
        let columns =
            self.columns.iter().filter(|column| column.applies_to(kind) && is_same(&column.theirs, theirs));
        let renamed = columns.filter_map(|column| column.ours.strip_prefix(CUSTOM));
        let ours =
            renamed.chain(self.gathered.iter().map(String::as_str).filter(|it| is_same(it, theirs))).next();
        ours.filter(|_| kind.keys.iter().any(|key| key.name == "custom"))
    }

    pub fn ignores(&self, key: &str) -> bool {
        self.ignored.iter().any(|ignored| is_same(ignored, key))
    }

    /// Each option that names a column, and the key that it should fill.
    pub fn promised(&self) -> impl Iterator<Item = (String, String)> {
        let columns = self
            .columns
            .iter()
            .map(|it| (format!("--column {}={}: no file has `{1}`", it.ours, it.theirs), it.ours.clone()));
        columns.chain(
            self.gathered
                .iter()
                .map(|it| (format!("--custom {it}: no file has `{it}`"), format!("{CUSTOM}{it}"))),
        )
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
