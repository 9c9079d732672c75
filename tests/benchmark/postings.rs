//! What other layouts of the index would save. Each posting is one write unit, so counting them is enough.

use std::collections::{HashMap, HashSet};

use flockline_model::Tweet;
use flockline_text::{Document, Term, entities};
use itertools::Itertools;
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;

use crate::data::Post;
use crate::report::{Table, Target};

pub fn measure(posts: &[Post]) -> Table {
    let mut tweets = posts.iter().map(terms_in).collect_vec();
    // A queue's batch is not sorted by language or by source, as a file may be.
    tweets.shuffle(&mut StdRng::seed_from_u64(14));
    let postings = tweets.iter().map(Vec::len).sum::<usize>();
    let share = |part: usize| 100.0 * part as f64 / postings as f64;
    let mut table = Table::new("Postings of words and tags");
    table.add("For a tweet, mean", postings as f64 / tweets.len() as f64, Target::None);

    for size in [10, 100, 1000] {
        let rows: usize = tweets.chunks(size).map(|batch| batch.iter().flatten().unique().count()).sum();
        let name = format!("Saved by one row for each term of {size} tweets, per cent");
        table.add(name, share(postings - rows), Target::None);
    }
    let counts: HashMap<&Term, usize> = tweets.iter().flatten().counts();
    let commonest = counts.iter().sorted_by(|a, b| (b.1, a.0).cmp(&(a.1, b.0))).collect_vec();
    for size in [100, 1000, 3000] {
        let dropped: HashSet<_> = commonest.iter().take(size).map(|(term, _)| **term).collect();
        let saved = commonest.iter().take(size).map(|(_, count)| **count).sum();
        table.add(
            format!("Saved by leaving out the {size} commonest terms, per cent"),
            share(saved),
            Target::None,
        );
        let lost = tweets.iter().filter(|terms| terms.iter().all(|term| dropped.contains(term))).count();
        table.add(
            "Tweets left with no term, per cent",
            100.0 * lost as f64 / tweets.len() as f64,
            Target::None,
        );
    }
    table
}

fn terms_in(Post { text, .. }: &Post) -> Vec<Term> {
    let tweet = Tweet { text: text.clone(), entities: entities(text), ..Tweet::default() };
    let author = Term::from_author(tweet.author);
    Document::new(&tweet, None).terms().into_iter().filter(|term| *term != author).collect()
}
