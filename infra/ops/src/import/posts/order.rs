//! Puts a post ahead of its replies, although it may come later in the file.

use std::collections::{HashMap, HashSet, VecDeque};
use std::iter;

use itertools::Itertools;

use super::post::Post;
use crate::import::name::PostName;
use crate::import::source::Line;

/// Holds each reply back until its parent, one of `unsent`, has passed. Otherwise keeps the file's order.
pub fn parents_first(
    posts: impl Iterator<Item = Line<Post>>,
    mut unsent: HashSet<PostName>,
) -> impl Iterator<Item = Line<Post>> {
    let mut posts = posts.fuse();
    let mut held: HashMap<PostName, Vec<Line<Post>>> = HashMap::new();
    let mut released = VecDeque::new();

    iter::from_fn(move || {
        loop {
            let Some(line) = released.pop_front().or_else(|| posts.next()) else {
                // What is still held waits on a circle of replies. Sending it is what reports it.
                unsent.clear();
                released
                    .extend(held.drain().flat_map(|(_, replies)| replies).sorted_by_key(|line| line.number));
                return released.pop_front();
            };
            let Ok(post) = &line.content else { return Some(line) };
            if let Some(parent) = post.parent_in_file().filter(|parent| unsent.contains(parent)) {
                held.entry(parent.clone()).or_default().push(line);
                continue;
            }
            if let Some(name) = post.row.name().filter(|name| unsent.remove(name)) {
                released.extend(held.remove(&name).into_iter().flatten());
            }
            return Some(line);
        }
    })
}
