//! Unions and intersections of lists that are sorted newest first and fetched a page at a time.
//!
//! One cursor serves both the index's postings and the authors' timelines. It does no I/O: when it cannot
//! go on it says which pages it wants, and its driver fetches them all at once.

use std::collections::VecDeque;

use crate::{Entry, TweetId, Window};

/// How lists combine. A list is named by its index.
#[derive(Clone, Debug)]
pub enum Node {
    List(usize),
    All(Vec<Node>),
    Any(Vec<Node>),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Step {
    Found(Entry),
    /// These lists must be given their next page. Nothing is left above `at_most`.
    Blocked {
        at_most: TweetId,
        lists: Vec<usize>,
    },
    Done,
}

pub struct Merge {
    root: Node,
    lists: Vec<List>,
    /// What has not been returned or ruled out yet.
    window: Window,
}

struct List {
    buffer: VecDeque<Entry>,
    /// The highest id that a further page could hold and still matter. `None` after the last page.
    unfetched: Option<TweetId>,
}

impl Merge {
    pub fn new(root: Node, lists: usize, window: Window) -> Self {
        let list = || List { buffer: VecDeque::new(), unfetched: Some(window.newest) };
        Self { root, lists: std::iter::repeat_with(list).take(lists).collect(), window }
    }

    /// The next entry, which stays next until it is passed.
    pub fn peek(&mut self) -> Step {
        self.root.seek(self.window, &mut self.lists)
    }

    pub fn pass(&mut self, id: TweetId) {
        self.window = self.window.at_most(id.previous());
    }

    /// The ids that a blocked list's next page should cover.
    pub fn wanted(&self, list: usize) -> Window {
        self.window.at_most(self.lists[list].unfetched.unwrap_or(TweetId::MIN))
    }

    /// Adds a page. `rest` is the highest id that the next page could hold, if there is a next page.
    pub fn supply(&mut self, list: usize, entries: Vec<Entry>, rest: Option<TweetId>) {
        self.lists[list].buffer.extend(entries);
        self.lists[list].unfetched = rest;
    }
}

impl Step {
    /// No entry is left above this id.
    pub fn ceiling(&self) -> Option<TweetId> {
        match self {
            Self::Found(entry) => Some(entry.id),
            Self::Blocked { at_most, .. } => Some(*at_most),
            Self::Done => None,
        }
    }
}

impl Node {
    /// The newest entry in `window`. Entries above it are dropped for good: seeks only go down.
    fn seek(&self, window: Window, lists: &mut [List]) -> Step {
        match self {
            Self::List(index) => lists[*index].seek(window, *index),
            Self::Any(nodes) => union(nodes, window, lists),
            Self::All(nodes) => intersection(nodes, window, lists),
        }
    }
}

impl List {
    fn seek(&mut self, window: Window, index: usize) -> Step {
        self.buffer.drain(..self.buffer.partition_point(|entry| entry.id > window.newest));
        self.unfetched = self.unfetched.map(|id| id.min(window.newest)).filter(|id| *id >= window.oldest);
        match (self.buffer.front(), self.unfetched) {
            (Some(entry), _) if entry.id >= window.oldest => Step::Found(*entry),
            (None, Some(at_most)) => Step::Blocked { at_most, lists: vec![index] },
            _ => Step::Done,
        }
    }
}

fn union(nodes: &[Node], window: Window, lists: &mut [List]) -> Step {
    let mut newest: Option<Entry> = None;
    let mut blocked = Vec::new();
    for node in nodes {
        match node.seek(window, lists) {
            Step::Found(entry) => newest = newest.filter(|newest| newest.id >= entry.id).or(Some(entry)),
            Step::Blocked { at_most, lists } => blocked.push((at_most, lists)),
            Step::Done => {}
        }
    }
    // An entry is safe to return once no blocked list could hold a newer one.
    match blocked.iter().map(|(at_most, _)| *at_most).max() {
        Some(at_most) if newest.is_none_or(|entry| at_most > entry.id) => {
            Step::Blocked { at_most, lists: blocked.into_iter().flat_map(|(_, lists)| lists).collect() }
        }
        _ => newest.map_or(Step::Done, Step::Found),
    }
}

/// Alternating seeks. The loop ends because every pass but the last lowers the window.
fn intersection(nodes: &[Node], mut window: Window, lists: &mut [List]) -> Step {
    'seeking: loop {
        let (mut found, mut blocked) = (None, Vec::new());
        for node in nodes {
            let step = node.seek(window, lists);
            let Some(ceiling) = step.ceiling() else { return Step::Done };
            if ceiling < window.newest {
                window.newest = ceiling;
                continue 'seeking;
            }
            match step {
                Step::Found(entry) => found = Some(entry),
                Step::Blocked { lists, .. } => blocked.extend(lists),
                Step::Done => {}
            }
        }
        return match found {
            _ if !blocked.is_empty() => Step::Blocked { at_most: window.newest, lists: blocked },
            Some(entry) => Step::Found(entry),
            None => Step::Done,
        };
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::collection::{btree_set, vec};
    use proptest::prelude::*;

    use super::*;
    use crate::entry::tests::plain;

    type Lists = Vec<BTreeSet<u64>>;

    /// Gives each leaf a list of its own.
    fn numbered(node: Node, next: &mut usize) -> Node {
        match node {
            Node::List(_) => Node::List(std::mem::replace(next, *next + 1)),
            Node::All(nodes) => Node::All(nodes.into_iter().map(|node| numbered(node, next)).collect()),
            Node::Any(nodes) => Node::Any(nodes.into_iter().map(|node| numbered(node, next)).collect()),
        }
    }

    fn any_tree() -> impl Strategy<Value = Node> {
        let branch = |node: BoxedStrategy<Node>| {
            prop_oneof![vec(node.clone(), 1..4).prop_map(Node::All), vec(node, 0..4).prop_map(Node::Any)]
        };
        Just(Node::List(0)).prop_recursive(3, 12, 3, branch).prop_map(|node| numbered(node, &mut 0))
    }

    fn holds(node: &Node, lists: &Lists, id: u64) -> bool {
        match node {
            Node::List(index) => lists[*index].contains(&id),
            Node::All(nodes) => nodes.iter().all(|node| holds(node, lists, id)),
            Node::Any(nodes) => nodes.iter().any(|node| holds(node, lists, id)),
        }
    }

    /// The ids that the merge returns, and how many pages it asked for.
    fn drain(root: Node, lists: &Lists, window: Window, page: usize) -> (Vec<u64>, usize) {
        let mut merge = Merge::new(root, lists.len(), window);
        let (mut ids, mut pages) = (Vec::new(), 0);
        loop {
            match merge.peek() {
                Step::Found(entry) => {
                    ids.push(entry.id.get());
                    merge.pass(entry.id);
                }
                Step::Blocked { lists: blocked, .. } => {
                    for list in blocked {
                        let wanted = merge.wanted(list);
                        let rows = lists[list].iter().rev().map(|id| plain(*id));
                        let rows: Vec<_> =
                            rows.filter(|entry| wanted.contains(entry.id)).take(page).collect();
                        let rest = (rows.len() == page).then(|| rows[page - 1].id.previous());
                        merge.supply(list, rows, rest);
                        pages += 1;
                    }
                }
                Step::Done => return (ids, pages),
            }
        }
    }

    #[test]
    fn a_long_list_is_read_only_where_a_short_one_points() {
        let lists = vec![(1..100_000).collect(), BTreeSet::from([70, 50_000])];
        let both = Node::All(vec![Node::List(0), Node::List(1)]);
        assert_eq!(drain(both, &lists, Window::ALL, 50), (vec![50_000, 70], 4));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn merging_equals_testing_every_id(
            root in any_tree(), lists in vec(btree_set(1..60_u64, 0..50), 27), oldest in 0..20_u64, newest in 10..70_u64, page in 1..8_usize,
        ) {
            let expected: Vec<_> = (oldest..=newest).rev().filter(|id| holds(&root, &lists, *id)).collect();
            let window = Window { oldest: TweetId::new(oldest), newest: TweetId::new(newest) };
            prop_assert_eq!(drain(root, &lists, window, page).0, expected);
        }
    }
}
