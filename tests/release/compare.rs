//! Compares an answer with the released one. New fields and new choices are the only differences allowed.

use std::collections::HashSet;
use std::fmt::Display;

use serde_json::{Map, Value};

use crate::holes::Holes;

const LONGEST_SHOWN: usize = 300;
/// What these objects may hold is the same for every route.
const ENVELOPE: [&str; 4] = [".headers", ".body", ".body.meta", ".body.includes"];

/// The fields that a release was seen to give. Such a field is not new, so it may not turn up in an answer that
/// lacked it: `data` for a hidden tweet, a `next_token` on the last page, a field that no one asked for.
#[derive(Default)]
pub struct ReleasedFields(HashSet<String>);

impl ReleasedFields {
    pub fn learn(&mut self, route: &str, answer: &Value) {
        self.learn_at(route, "", answer);
    }

    fn learn_at(&mut self, route: &str, path: &str, value: &Value) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.learn_at(route, path, item)),
            Value::Object(fields) => {
                for (name, field) in fields {
                    self.0.insert(Self::key(route, path, name));
                    self.learn_at(route, &format!("{path}.{name}"), field);
                }
            }
            _ => {}
        }
    }

    fn has(&self, route: &str, place: &str, name: &str) -> bool {
        let without_indexes = place.split('[').map(|part| part.split_once(']').map_or(part, |it| it.1));
        self.0.contains(&Self::key(route, &without_indexes.collect::<String>(), name))
    }

    fn key(route: &str, path: &str, name: &str) -> String {
        format!("{}{path}.{name}", if ENVELOPE.contains(&path) { "" } else { route })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Same,
    /// The outermost lists are sets: what is delivered side by side has no order, and may repeat.
    Any,
}

pub struct Comparison<'a> {
    pub route: &'a str,
    pub released_fields: &'a ReleasedFields,
}

impl Comparison<'_> {
    pub fn differences(
        &self,
        released: &Value,
        current: &Value,
        order: Order,
        holes: &mut Holes,
    ) -> Vec<String> {
        self.values("", released, current, order, holes)
    }

    fn values(&self, place: &str, old: &Value, new: &Value, order: Order, holes: &mut Holes) -> Vec<String> {
        match (old, new) {
            (Value::Object(old), Value::Object(new)) => self.objects(place, old, new, order, holes),
            (Value::Array(old), Value::Array(new)) if order == Order::Any => {
                self.sets(place, old, new, holes)
            }
            (Value::Array(old), Value::Array(new)) => self.lists(place, old, new, holes),
            (Value::String(old), Value::String(new)) if holes.fit(old, new) || offers_more(old, new) => {
                Vec::new()
            }
            _ if old == new => Vec::new(),
            _ => vec![format!("{place} was {}, and is {}", shorten(old), shorten(new))],
        }
    }

    fn objects(
        &self,
        place: &str,
        old: &Map<String, Value>,
        new: &Map<String, Value>,
        order: Order,
        holes: &mut Holes,
    ) -> Vec<String> {
        let changed = old.iter().flat_map(|(name, was)| match new.get(name) {
            Some(is) => self.values(&format!("{place}.{name}"), was, is, order, holes),
            None => vec![format!("{place}.{name} was {}, and is absent", shorten(was))],
        });
        let is_misplaced =
            |name: &str| !old.contains_key(name) && self.released_fields.has(self.route, place, name);
        let misplaced = new.iter().filter(|(name, _)| is_misplaced(name));
        changed
            .chain(misplaced.map(|(name, is)| format!("{place}.{name} was absent, and is {}", shorten(is))))
            .collect()
    }

    fn lists(&self, place: &str, old: &[Value], new: &[Value], holes: &mut Holes) -> Vec<String> {
        let resized = (old.len() != new.len())
            .then(|| format!("{place} had {} items, and has {}", old.len(), new.len()));
        let changed = old.iter().zip(new).enumerate().flat_map(|(index, (was, is))| {
            self.values(&format!("{place}[{index}]"), was, is, Order::Same, holes)
        });
        resized.into_iter().chain(changed).collect()
    }

    fn sets(&self, place: &str, old: &[Value], new: &[Value], holes: &Holes) -> Vec<String> {
        // A pair that is only tried must not fill a hole.
        let fit =
            |was, is| was == is || self.values(place, was, is, Order::Same, &mut holes.clone()).is_empty();
        let lost = old.iter().filter(|was| !new.contains(was) && !new.iter().any(|is| fit(*was, is)));
        let gained = new.iter().filter(|is| !old.contains(is) && !old.iter().any(|was| fit(was, *is)));
        lost.map(|was| format!("{place} has lost {}", shorten(was)))
            .chain(gained.map(|is| format!("{place} has gained {}", shorten(is))))
            .collect()
    }
}

/// Whether both refuse the same value, and the new message lists all the choices that the old one did.
fn offers_more(old: &str, new: &str) -> bool {
    let parts = |message: &str| {
        let (refusal, choices) = message.split_once(", expected ").or(message.split_once(" one of "))?;
        let words = choices.split(' ').map(|word| word.trim_end_matches([',', '.']).to_owned());
        Some((refusal.to_owned(), words.filter(|word| word != "or").collect::<HashSet<_>>()))
    };
    parts(old).zip(parts(new)).is_some_and(|(old, new)| old.0 == new.0 && old.1.is_subset(&new.1))
}

pub fn shorten(value: impl Display) -> String {
    let text = value.to_string();
    match text.char_indices().nth(LONGEST_SHOWN) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn compare(released: Value, current: Value, order: Order) -> Vec<String> {
        let mut released_fields = ReleasedFields::default();
        released_fields.learn("GET /a", &json!({"body": {"data": [{"lang": "en"}]}}));
        released_fields.learn("GET /b", &json!({"body": {"data": {"name": "Ada"}, "meta": {"gap": true}}}));
        let comparison = Comparison { route: "GET /a", released_fields: &released_fields };
        let (released, current) = (json!({"body": released}), json!({"body": current}));
        comparison.differences(&released, &current, order, &mut Holes::default())
    }

    fn differences(released: Value, current: Value) -> Vec<String> {
        compare(released, current, Order::Same)
    }

    #[test]
    fn a_field_that_is_new_to_the_route_is_allowed_at_any_depth() {
        let current = json!({"data": [{"id": "1", "views": 3, "name": "x"}], "hint": {}});
        assert_eq!(differences(json!({"data": [{"id": "1"}]}), current), [""; 0]);
    }

    #[test]
    fn a_released_field_may_not_turn_up_where_it_was_absent() {
        let current = json!({"data": [{"lang": "en"}], "meta": {"gap": true}});
        assert_eq!(
            differences(json!({"data": [{}], "meta": {}}), current),
            [r#".body.data[0].lang was absent, and is "en""#, ".body.meta.gap was absent, and is true"]
        );
    }

    #[test]
    fn a_field_may_not_go_or_change_its_value_or_type() {
        assert_eq!(differences(json!({"a": null}), json!({})), [".body.a was null, and is absent"]);
        assert_eq!(differences(json!({"a": "x"}), json!({"a": "y"})), [r#".body.a was "x", and is "y""#]);
        assert_eq!(differences(json!({"a": "1"}), json!({"a": 1})), [r#".body.a was "1", and is 1"#]);
    }

    #[test]
    fn a_refusal_may_offer_more_choices_but_no_fewer() {
        let (few, more) = (json!("`x` is not one of a, b."), json!("`x` is not one of a, b, c."));
        assert_eq!([differences(few.clone(), more.clone()).len(), differences(more, few).len()], [0, 1]);
    }

    #[test]
    fn a_list_keeps_its_length_and_order() {
        assert_eq!(differences(json!([1]), json!([1, 2])), [".body had 1 items, and has 2"]);
        assert_eq!(differences(json!([1, 2]), json!([2, 1])).len(), 2);
    }

    #[test]
    fn a_set_may_be_reordered_and_repeat_but_not_lose_or_gain() {
        let released = json!([{"a": "{{token 0}}"}, {"b": [1, 2]}]);
        let sets = |current| compare(released.clone(), current, Order::Any);
        assert_eq!(sets(json!([{"b": [1, 2]}, {"a": "x", "new": 1}, {"a": "y"}])), [""; 0]);
        assert_eq!(
            sets(json!([{"a": "x"}, {"b": [2, 1]}])),
            [r#".body has lost {"b":[1,2]}"#, r#".body has gained {"b":[2,1]}"#]
        );
    }
}
