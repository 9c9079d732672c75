//! The search language. The first line of the input is a query, and each line is also a tweet.

use std::collections::{BTreeSet, HashMap};

use flockline_model::{Tweet, TweetId, TweetRef, UserId};
use flockline_text::{Document, Plan, Query, Term, entities, language};

const LONGEST: usize = 512;
const MOST_TERMS: usize = 50;
/// A union and an intersection for the query and each of ten nested groups, then a term's own, then a leaf.
const DEEPEST_PLAN: usize = 2 * 11 + 2;
const MOST_TERM_BYTES: usize = 200;
const ADA: UserId = UserId::new(1);

/// What the bytes that are not UTF-8 stand for: syntax, and the scripts that have rules of their own.
#[rustfmt::skip]
const PIECES: [&str; 64] = [
    " OR ", " -", "(", ")", "\"", "\\\"", "\n", "AND", "（", "“", "−", "\u{3000}", "#", "＃", "@", "$",
    "from:ada", "to:2", "retweets_of:ben", "conversation_id:5", "quotes_of_tweet_id:5", "url:", "is:reply",
    "has:links", "lang:en", "min_likes:0", "https://", "example.com", "/a_(b)", "ada", "Rust", "covid-19",
    "café", "e\u{301}", "İ", "ß", "ﬁ", "й", "’", "3", "東", "京都", "手機", "の", "です", "ｶﾞ", "ー", "\u{3099}",
    "월", "한국", "ㅋ", "ก", "น้ำ", "שָׁלוֹם", "ﷺ", "👍", "🏽", "👨‍👩‍👧", "🇯", "\u{200D}", "\u{FE0F}", "\u{20E3}", "©", "a",
];

pub fn check(bytes: &[u8]) -> bool {
    let text = spell(bytes);
    let typed = text.split('\n').next().unwrap();
    let length = typed.chars().count();
    let query = match Query::parse(typed, LONGEST) {
        Ok(query) => query,
        Err(error) => {
            // One past the end is where something is missing.
            assert!((1..=length + 1).contains(&error.position), "{typed:?}: {error}");
            return false;
        }
    };
    assert!(length <= LONGEST && query.usernames().len() <= MOST_TERMS, "{typed:?}");
    assert_eq!(Query::parse(typed, length - 1).unwrap_err().position, length);

    let names = HashMap::from([("ada".into(), ADA), ("ben".into(), UserId::new(2))]);
    let query = query.resolve(&names);
    let plan = query.plan();
    assert!(depth(&plan) <= DEEPEST_PLAN, "{typed:?}");
    // It may be refused, being one term longer and one group deeper.
    let opposite = Query::parse(&format!("from:ada -( {typed} )"), 2 * LONGEST).map(|it| it.resolve(&names));

    for (index, line) in text.split('\n').take(4).enumerate() {
        let tweet = tweet(line, index);
        let document = Document::new(&tweet, None);
        let matches = query.matches(&document);
        assert!(
            !matches || finds(&plan, tweet.id, &document.terms()),
            "the plan of {typed:?} misses {line:?}"
        );
        assert!(
            opposite.iter().all(|opposite| opposite.matches(&document) != matches),
            "{typed:?} on {line:?}"
        );
        assert!((0.0..=1.0).contains(&query.strength(&document)), "{typed:?} on {line:?}");
    }
    true
}

fn spell(bytes: &[u8]) -> String {
    let piece = |byte: &u8| PIECES[usize::from(*byte) % PIECES.len()];
    bytes
        .utf8_chunks()
        .flat_map(|it| [it.valid()].into_iter().chain(it.invalid().iter().map(piece)))
        .collect()
}

/// In turn: the root of thread 5, and a reply to it, a quote of it and a retweet of it.
fn tweet(text: &str, index: usize) -> Tweet {
    let root = TweetRef { id: TweetId::new(5), author: UserId::new(2) };
    Tweet {
        id: TweetId::new(5 + index as u64),
        author: ADA,
        text: text.into(),
        lang: language(text).into(),
        entities: entities(text),
        root: (index == 1).then_some(root.id),
        reply_to: (index == 1).then_some(root),
        quote_of: (index == 2).then_some(root),
        retweet_of: (index == 3).then_some(root),
        ..Tweet::default()
    }
}

/// Also checks what the index counts on: no empty intersection, and no term too long for a key.
fn depth(plan: &Plan) -> usize {
    match plan {
        Plan::Term(term) => assert!(term.as_str().len() <= MOST_TERM_BYTES),
        Plan::All(parts) => assert!(!parts.is_empty()),
        Plan::Tweet(_) | Plan::Any(_) => {}
    }
    let (Plan::All(parts) | Plan::Any(parts)) = plan else { return 1 };
    1 + parts.iter().map(depth).max().unwrap_or(0)
}

fn finds(plan: &Plan, id: TweetId, terms: &BTreeSet<Term>) -> bool {
    match plan {
        Plan::Term(term) => terms.contains(term),
        Plan::Tweet(tweet) => *tweet == id,
        Plan::All(parts) => parts.iter().all(|part| finds(part, id, terms)),
        Plan::Any(parts) => parts.iter().any(|part| finds(part, id, terms)),
    }
}
