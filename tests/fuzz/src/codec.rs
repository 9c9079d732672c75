//! Packed entries and bodies: what is packed comes back, and what is damaged is refused or still in order.

use flockline_model::Entry;
use flockline_model::timeline::{Body, CAPACITY, Epoch, Timeline};

use crate::input::Input;

pub fn check(bytes: &[u8]) -> bool {
    let mut input = Input::new(bytes);
    if input.any() { check_body(&mut input) } else { check_entry(&mut input) }
}

fn check_entry(input: &mut Input) -> bool {
    let entry = input.entry();
    assert_eq!(Entry::unpack(&entry.pack()), Ok(entry));

    let bytes = damaged(entry.pack(), input);
    let Ok(entry) = Entry::unpack(&bytes) else { return false };
    assert_eq!((entry.packed_len(), entry.pack()), (bytes.len(), bytes));
    true
}

fn check_body(input: &mut Input) -> bool {
    let (head, body) = input.timeline(Epoch(0));
    let bytes = damaged(round_trip(&body), input);
    let Ok(entries) = Body::unpack_entries(&bytes, body.upto) else { return false };
    assert!(entries.is_sorted_by(|a, b| a.entry.id >= b.entry.id));
    assert!(entries.iter().filter_map(|placed| placed.position).all(|position| position < body.upto));
    let damaged = Body { entries, ..body };
    round_trip(&damaged);

    // Damage may repeat an id, which must reach neither a reader nor the next body.
    let timeline = Timeline::join(head.clone(), damaged.clone()).unwrap();
    assert!(timeline.entries.is_sorted_by(|a, b| a.entry.id > b.entry.id));
    let folded = damaged.fold(&head);
    assert!(folded.entries.len() <= CAPACITY && timeline.entries.starts_with(&folded.entries));
    round_trip(&folded);
    true
}

fn damaged(mut bytes: Vec<u8>, input: &mut Input) -> Vec<u8> {
    if input.below(4) == 0 {
        return input.rest().to_vec();
    }
    for (place, byte) in input.list(3, |input| (input.below(bytes.len()), input.any())) {
        bytes[place] = byte;
    }
    bytes
}

fn round_trip(body: &Body) -> Vec<u8> {
    let bytes = body.pack_entries().unwrap();
    assert_eq!(Body::unpack_entries(&bytes, body.upto).as_ref(), Ok(&body.entries));
    bytes
}
