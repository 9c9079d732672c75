use std::collections::VecDeque;

use super::{Epoch, Head, Position, Timeline, Watermark};
use crate::{Entry, Outlook, Stamp};

/// What has reached several timelines since a watermark. Taking an entry moves the watermark past it alone.
#[derive(Default)]
pub struct Arrivals {
    streams: Vec<Stream>,
    /// Whether something that arrived has been cut since.
    pub gap: bool,
    pub unhidden: Option<Stamp>,
    /// For a timeline that is not its viewer's home, when the viewer last did such a thing.
    pub unhidden_by_viewer: Option<Stamp>,
    /// The subscriber's, which is read with the same item.
    pub outlook: Outlook,
}

struct Stream {
    epoch: Epoch,
    waiting: VecDeque<(Position, Entry)>,
    end: Position,
}

impl Arrivals {
    /// `head` must begin at or before `start`.
    pub fn add_head(&mut self, head: &Head, start: Position) {
        let waiting =
            head.arrivals().filter(|(position, entry)| *position >= start && !head.echoes(entry)).collect();
        // A stale read can end before `start`, and must not move the watermark back.
        self.streams.push(Stream { epoch: head.epoch, waiting, end: head.end().max(start) });
    }

    pub fn add_timeline(&mut self, timeline: &Timeline, start: Position) {
        self.gap |= start < timeline.lost;
        let (epoch, waiting) = (timeline.head.epoch, timeline.arrivals(start).into());
        self.streams.push(Stream { epoch, waiting, end: timeline.end().max(start) });
    }

    pub fn is_empty(&self) -> bool {
        self.streams.iter().all(|stream| stream.waiting.is_empty())
    }

    /// If more than `most` are waiting, drops them all and calls that a gap.
    pub fn give_up_beyond(&mut self, most: usize) {
        if self.streams.iter().map(|stream| stream.waiting.len()).sum::<usize>() > most {
            self.streams.iter_mut().for_each(|stream| stream.waiting.clear());
            self.gap = true;
        }
    }

    pub fn watermark(&self) -> Watermark {
        let next = |stream: &Stream| stream.waiting.front().map_or(stream.end, |(position, _)| *position);
        Watermark::new(self.streams.iter().map(|stream| (stream.epoch, next(stream))))
            .after(self.unhidden)
            .after(self.unhidden_by_viewer)
    }

    /// Each timeline's entries come in their order of arrival; between timelines, the oldest tweet first.
    pub fn next_placed(&mut self) -> Option<(Epoch, Position, Entry)> {
        let waiting =
            self.streams.iter_mut().filter_map(|stream| Some((stream.waiting.front()?.1.id, stream)));
        let (_, stream) = waiting.min_by_key(|(id, _)| *id)?;
        stream.waiting.pop_front().map(|(position, entry)| (stream.epoch, position, entry))
    }
}

impl Iterator for Arrivals {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        self.next_placed().map(|(.., entry)| entry)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::entry::tests::plain;

    #[test]
    fn the_watermark_passes_only_what_was_taken() {
        let head = Head { base: 10, entries: vec![plain(5), plain(9), plain(2)], ..Head::new(None) };
        let mut arrivals = Arrivals::default();
        arrivals.add_head(&head, 11);
        assert_eq!((arrivals.next(), arrivals.watermark().position(head.epoch)), (Some(plain(9)), Some(12)));
        assert_eq!((arrivals.next(), arrivals.watermark().position(head.epoch)), (Some(plain(2)), Some(13)));
    }

    #[test]
    fn a_stale_head_does_not_move_the_watermark_back() {
        let (head, mut arrivals) = (Head::new(None), Arrivals::default());
        arrivals.add_head(&head, 4);
        assert_eq!(arrivals.watermark().position(head.epoch), Some(4));
    }
}
