//! The kinds of value that page tokens hold. The checksum is no secret, so a client can put anything there.

use std::fmt::Debug;

use flockline_model::{Stamp, TweetId, TweetRef, Window, token};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::input::Input;

const SCOPE: &str = "a list";

pub fn check(bytes: &[u8]) -> bool {
    let mut input = Input::new(bytes);
    match input.below(4) {
        0 => open(&input.token(SCOPE, Input::number)).map(check_id),
        1 => open(&input.token(SCOPE, Input::number)).map(|stamp: Stamp| check_id(TweetId::new(stamp.get()))),
        2 => {
            let ranking = |input: &mut Input| (input.list(300, Input::number), Some(input.number()));
            open(&input.token(SCOPE, ranking))
                .map(|(ranked, rest): (Vec<_>, Option<_>)| ranked.into_iter().chain(rest).for_each(check_id))
        }
        _ => {
            let labelled = |input: &mut Input| (input.number(), input.number(), input.any::<String>());
            open(&input.token(SCOPE, |input| input.list(20, labelled)))
                .map(|picks: Vec<(TweetRef, String)>| picks.iter().for_each(|(tweet, _)| check_id(tweet.id)))
        }
    }
    .is_some()
}

fn open<T: Serialize + DeserializeOwned + PartialEq + Debug>(text: &str) -> Option<T> {
    let value = token::decode(SCOPE, text).ok()?;
    let again = token::encode(SCOPE, &value).unwrap();
    assert!(again.len() <= text.len(), "a token grows on its way back");
    assert_eq!(token::decode(SCOPE, &again).as_ref(), Ok(&value));
    assert!(token::decode::<T>("another list", text).is_err());
    Some(value)
}

fn check_id(id: TweetId) {
    assert_eq!(id.to_string().parse(), Ok(id));
    assert!(id.previous() <= id && id <= id.next() && Window::ALL.contains(id.next()));
    assert!(TweetId::first_at(id.time()) <= id && id.time() <= id.next().time());
    assert!(TweetId::MIN.after(id) > id);
    // Keys are compared as text.
    assert_eq!(id.sortable().cmp(&id.next().sortable()), id.cmp(&id.next()));
}
