//! Three days of posts, five minutes at a time, with bursts and campaigns planted among them.

use itertools::Itertools;
use rand::prelude::*;

use crate::data::Post;

pub const ACCOUNTS: usize = 2000;
pub const STEPS_A_DAY: usize = 24 * 12;
const STEPS: usize = 3 * STEPS_A_DAY;

/// Each with its language, and the accounts that take it up within ten minutes. All are made up.
const BURSTS: [(&str, &str, usize); 20] = [
    ("#HarbourBlackout", "en", 6),
    ("Tilbury viaduct collapse", "en", 8),
    ("purple snow", "en", 12),
    ("#QuokkaEscape", "en", 60),
    ("Marlowe resigns", "en", 25),
    ("apagón en Valdoria", "es", 7),
    ("#HuelgaDeTranvías", "es", 15),
    ("grève des phares", "fr", 10),
    ("Sturmtief Wendelin", "de", 6),
    ("#MareggiataLigure", "it", 30),
    ("ponte Avelar fechada", "pt", 9),
    ("زلزال الساحل", "ar", 12),
    ("спутник Полярис", "ru", 8),
    ("한강 불꽃축제", "ko", 20),
    ("花蓮大地震", "zh", 6),
    ("捷運全線停駛", "zh", 40),
    ("スカイツリー停電", "ja", 7),
    ("#流星群観測会", "ja", 18),
    ("น้ำท่วมแม่สะเรียง", "th", 8),
    ("สะพานพระรามถล่ม", "th", 35),
];
/// For two hours, each of their accounts posts four times in every five minutes.
const CAMPAIGNS: [(&str, &str, usize); 5] = [
    ("#BuyZorbCoin", "en", 1),
    ("vote Quillfeather", "en", 3),
    ("#OfertaMilagrosa", "es", 2),
    ("限量仙丹特賣", "zh", 3),
    ("เงินกู้ด่วนทันใจ", "th", 2),
];

pub struct Plot {
    /// What is posted in each five minutes, and by whom.
    pub steps: Vec<Vec<(usize, String)>>,
    /// Each with the step after which it is ten minutes old.
    pub bursts: Vec<(&'static str, usize)>,
    pub campaigns: Vec<&'static str>,
}

impl Plot {
    pub fn around(posts: &[Post]) -> Self {
        let random = &mut StdRng::seed_from_u64(18);
        let authors = posts
            .iter()
            .map(|post| &post.author)
            .unique()
            .zip(0..)
            .collect::<std::collections::HashMap<_, usize>>();
        let mut steps = vec![Vec::new(); STEPS];
        for (number, post) in posts.iter().enumerate() {
            steps[number * STEPS / posts.len()].push((authors[&post.author] % ACCOUNTS, post.text.clone()));
        }
        let among_other_words = |phrase: &str, lang: &str, random: &mut StdRng| {
            let alike =
                posts.iter().filter(|post| post.lang.starts_with(lang) && post.text.chars().count() < 110);
            let words = alike.choose(random).map_or("", |post| &post.text);
            // Scripts without spaces get none, but a hashtag must end somewhere.
            let gap = if ["zh", "ja", "th"].contains(&lang) && !phrase.starts_with('#') { "" } else { " " };
            if random.random() { format!("{phrase}{gap}{words}") } else { format!("{words}{gap}{phrase}") }
        };
        let start = |place: usize, of: usize| STEPS_A_DAY + place * (2 * STEPS_A_DAY - 30) / of;
        let mut bursts = Vec::new();
        for (place, (phrase, lang, accounts)) in BURSTS.into_iter().enumerate() {
            let first = start(place, BURSTS.len());
            for (number, account) in
                rand::seq::index::sample(random, ACCOUNTS, accounts).into_iter().enumerate()
            {
                steps[first + number % 2].push((account, among_other_words(phrase, lang, random)));
            }
            bursts.push((phrase, first + 1));
        }
        for (place, (phrase, lang, accounts)) in CAMPAIGNS.into_iter().enumerate() {
            let (first, accounts) =
                (start(place, CAMPAIGNS.len()) + 5, rand::seq::index::sample(random, ACCOUNTS, accounts));
            for (step, account, _) in itertools::iproduct!(first..first + 24, accounts.into_vec(), 0..4) {
                steps[step].push((account, among_other_words(phrase, lang, random)));
            }
        }
        Self { steps, bursts, campaigns: CAMPAIGNS.map(|(phrase, ..)| phrase).into() }
    }
}
