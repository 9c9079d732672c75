//! What users can name. Each module turns a document into a set of statements, and a release's must all still hold.

mod api;
mod commands;
mod template;

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::kept::{Release, assert_none};

type Statements = BTreeSet<String>;

fn assert_kept(file: &str, read: impl Fn(&str) -> Statements, current: &str) {
    let current = read(current);
    for release in Release::all() {
        let released = read(&release.read(file));
        assert!(!released.is_empty(), "nothing was found in {file}");
        let lost = released.difference(&current).cloned().collect_vec();
        assert_none(&release, &format!("{file} no longer holds"), &lost);
    }
}
