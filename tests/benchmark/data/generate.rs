//! Seeded stand-ins for real data, with its skew: a few words and accounts get most of the attention.

use std::collections::BTreeSet;

use itertools::Itertools;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::shapes::{Graph, Post};

/// A language, what it puts between words, and syllables to make words of.
const LANGUAGES: &[(&str, &str, &str)] = &[
    ("en", " ", "the an er in on cat sun day ro mi la ber ton ly Go win"),
    ("fr", " ", "le de é ça où ment tê fe Noë ri vi eau"),
    ("ru", " ", "на по Мо ска ва ли ёж мой ре ка до ны"),
    ("ar", " ", "ال مر حب كت اب سل ام نو رَ قم"),
    ("hi", " ", "क का म मा हि न्दी रा ज पा नी"),
    ("ko", " ", "서 울 에 사 랑 하 다 커 피 요"),
    ("ja", "", "の に 東 京 行 った タ ワー 都 猫 が か"),
    ("zh-TW", "", "的 我 喜 歡 咖 啡 貓 很 可 愛 東 人"),
    ("th", "", "กิน ข้าว ขาว ฉัน ชอบ น้ำ ไป มา ดี รัก"),
];
const EMOJI: &[&str] = &["😂", "❤️", "👍", "👍🏽", "🇫🇷", "👩‍💻"];
const VOCABULARY: usize = 2000;
const COMMUNITY: usize = 40;

/// A rank below `size`, by Zipf's law.
fn zipf(random: &mut StdRng, size: usize) -> usize {
    ((size + 1) as f64).powf(random.random()) as usize - 1
}

pub fn posts(count: usize) -> Vec<Post> {
    let random = &mut StdRng::seed_from_u64(1);
    (0..count).map(|_| post(random)).collect()
}

fn post(random: &mut StdRng) -> Post {
    let (lang, space, syllables) = LANGUAGES[zipf(random, LANGUAGES.len())];
    let syllables = syllables.split(' ').collect_vec();
    let length = random.random_range(3..14);
    let mut text = (0..length).map(|_| word(&syllables, zipf(random, VOCABULARY))).join(space);
    let extras = [
        format!("#{}", word(&syllables, zipf(random, 50))),
        format!("@friend{}", zipf(random, 30)),
        (*EMOJI.choose(random).unwrap()).to_owned(),
        format!("https://example.com/p{}", zipf(random, 200)),
    ];
    for extra in extras.iter().filter(|_| random.random_bool(0.15)) {
        text = format!("{text} {extra}");
    }
    Post { author: format!("u{}", zipf(random, 200)), text, lang: lang.into() }
}

/// Spells the rank with syllables for digits, so that common words are short.
fn word(syllables: &[&str], rank: usize) -> String {
    let (rest, last) = (rank / syllables.len(), syllables[rank % syllables.len()]);
    if rest == 0 { last.into() } else { word(syllables, rest - 1) + last }
}

/// Most follows stay within a community, and the others go mostly to the famous.
pub fn graph(accounts: usize) -> Graph {
    let random = &mut StdRng::seed_from_u64(2);
    let follows_of = |account: usize| {
        let first = account / COMMUNITY * COMMUNITY;
        let followed: BTreeSet<_> = (0..8 + zipf(random, 80))
            .map(|_| match random.random_bool(0.8) {
                true => first + zipf(random, COMMUNITY.min(accounts - first)),
                false => zipf(random, accounts),
            })
            .collect();
        followed.into_iter().filter(|other| *other != account).collect()
    };
    (0..accounts).map(follows_of).collect()
}
