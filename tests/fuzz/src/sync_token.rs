//! A forged watermark, put to use as a poll, a socket and a later page of home use it.

use flockline_model::timeline::{Arrivals, Epoch, HomeView, Position, Progress, Timeline, Watermark};
use flockline_model::{TweetId, UserId, Window};

use crate::input::Input;

const READER: UserId = UserId::new(7);
const EPOCHS: [Epoch; 2] = [Epoch(0), Epoch(1)];
/// An epoch takes 4 bytes, a position up to 10, and the rest of a token 11. Base64 adds a third.
const LONGEST_TOKEN: usize = (((1 + Watermark::MOST_FEEDS) * 14 + 11) * 4).div_ceil(3);

pub fn check(bytes: &[u8]) -> bool {
    let mut input = Input::new(bytes);
    let timelines = EPOCHS.map(|epoch| {
        let (head, body) = input.timeline(epoch);
        Timeline::join(head, body).unwrap()
    });
    let (top, pushed) = (TweetId::new(input.number()), input.list(30, place));
    let forged = |input: &mut Input| {
        let mut tracked = input.list(6, place);
        if input.below(16) == 15 {
            tracked.resize(input.below(1000), (Epoch(2), u64::MAX));
        }
        (tracked, input.any::<[u8; 4]>())
    };
    let token = input.token(&format!("sync {READER}"), forged);
    let Ok(since) = Watermark::decode(READER, &token) else { return false };

    // A socket stores it, and sends it with every tweet.
    let again = since.encode(READER).unwrap();
    assert!(again.len() <= LONGEST_TOKEN, "a token of {} characters", again.len());
    assert_eq!(Watermark::decode(READER, &again).as_ref(), Ok(&since));
    assert!(Watermark::decode(READER.next(), &token).is_err());
    assert!(!since.misses_arrivals_before(&since));

    let reached = check_poll(&timelines, &since);
    check_socket(&since, &pushed, reached);
    check_page(&timelines, &since, top);
    true
}

fn place(input: &mut Input) -> (Epoch, Position) {
    (Epoch(input.below(3) as u32), input.number())
}

/// A poll gives what lies between its two watermarks, in order, and nothing else.
fn check_poll(timelines: &[Timeline; 2], since: &Watermark) -> Watermark {
    let start = |timeline: &Timeline| since.position(timeline.head.epoch).unwrap_or(0);
    let mut arrivals = Arrivals::default();
    for timeline in timelines {
        match timeline.head.base <= start(timeline) {
            true => arrivals.add_head(&timeline.head, start(timeline)),
            false => arrivals.add_timeline(timeline, start(timeline)),
        }
    }
    let taken: Vec<_> = std::iter::from_fn(|| arrivals.next_placed()).collect();
    let reached = arrivals.watermark();
    for timeline in timelines {
        let (epoch, start) = (timeline.head.epoch, start(timeline));
        let end = reached.position(epoch).unwrap();
        assert_eq!(end, start.max(timeline.end()));
        let given: Vec<_> = taken.iter().filter(|it| it.0 == epoch).map(|it| it.1).collect();
        assert!(given.is_sorted_by(|a, b| a < b) && given.iter().all(|it| (start..end).contains(it)));
        let mut held = timeline.entries.iter().filter_map(|placed| placed.position);
        assert!(held.all(|position| position < start || given.contains(&position)));
    }
    reached
}

/// A socket's watermark never goes back, and passes only what has been sent.
fn check_socket(since: &Watermark, pushed: &[(Epoch, Position)], reached: Watermark) {
    let mut progress = Progress::new(since.clone());
    pushed.iter().for_each(|(epoch, position)| progress.record(*epoch, *position));
    for epoch in EPOCHS {
        let Some(start) = since.position(epoch) else { continue };
        let next = progress.watermark.position(epoch).unwrap();
        assert!(start <= next && (start..next).all(|position| pushed.contains(&(epoch, position))));
    }
    let before = progress.watermark.clone();
    progress.catch_up(reached);
    assert!(EPOCHS.iter().all(|epoch| progress.watermark.position(*epoch) >= before.position(*epoch)));
}

/// A page is newest first, and whatever its token says, hides nothing but retweets.
fn check_page(timelines: &[Timeline; 2], first_page: &Watermark, top: TweetId) {
    let view = HomeView::merge(&timelines.each_ref(), first_page, top, |_| true);
    let ids: Vec<_> = view.within(Window::ALL).map(|entry| entry.id).collect();
    assert!(ids.is_sorted_by(|a, b| a > b) && ids.iter().all(|id| *id > view.floor));
    let entries = timelines.iter().flat_map(|timeline| &timeline.entries).map(|placed| placed.entry);
    for entry in entries.filter(|it| !it.is_retweet() && it.id > view.floor && it.id <= TweetId::MAX) {
        assert!(ids.binary_search_by(|id| entry.id.cmp(id)).is_ok());
    }
}
