//! What differs from run to run is recorded as a hole: a new id, a token or the time. See `recorder/holes.py`.

use std::collections::HashMap;
use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::{Captures, Regex};

static HOLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{\{(id|token|time|any)( \d+)?\}\}").unwrap());

/// The values that numbered holes have taken. The others take any value each time.
#[derive(Clone, Default)]
pub struct Holes(HashMap<String, String>);

impl Holes {
    pub fn fill(&self, text: &str) -> String {
        let value = |hole: &Captures| self.0.get(&hole[0]).cloned().unwrap_or_else(|| hole[0].to_owned());
        HOLE.replace_all(text, value).into_owned()
    }

    /// Whether `current` is `released` with its holes filled. If so, they keep those values.
    pub fn fit(&mut self, released: &str, current: &str) -> bool {
        if !released.contains("{{") {
            return released == current;
        }
        let released = self.fill(released);
        let holes = HOLE.captures_iter(&released).collect_vec();
        let shapes = holes.iter().map(|hole| shape(&hole[1]).to_owned());
        let pattern = HOLE.split(&released).map(regex_lite::escape).interleave(shapes).join("");
        let Some(values) = Regex::new(&format!("^{pattern}$")).unwrap().captures(current) else {
            return false;
        };
        let numbered = holes.iter().zip(1..).filter(|(hole, _)| hole.get(2).is_some());
        self.0.extend(numbered.map(|(hole, place)| (hole[0].to_owned(), values[place].to_owned())));
        true
    }
}

fn shape(kind: &str) -> &'static str {
    match kind {
        "id" => r"(\d{19})",
        "time" => r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z)",
        "token" => r"([\w-]+)",
        _ => "(.+)",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ID: &str = "5400000000000000001";

    #[test]
    fn a_numbered_hole_keeps_its_first_value() {
        let mut holes = Holes::default();
        assert!(holes.fit("tweet {{id 0}} (new)", &format!("tweet {ID} (new)")));
        assert!(holes.fit("{{id 0}}", ID));
        assert!(!holes.fit("{{id 0}}", "5400000000000000002"));
        assert_eq!(holes.fill("/2/tweets/{{id 0}}"), format!("/2/tweets/{ID}"));
    }

    #[test]
    fn a_hole_takes_only_its_own_kind_of_value() {
        let mut holes = Holes::default();
        assert!(holes.fit("{{time}}", "2045-12-01T12:00:01.000Z"));
        assert!(holes.fit("{{time}}", "2045-12-01T12:00:02.500Z"));
        assert!(!holes.fit("{{time}}", "2045-12-01 12:00"));
        assert!(!holes.fit("{{id 0}}", "20"));
        assert!(!holes.fit("{{token 1}}", ""));
        assert!(!holes.fit("a.{{any}}", "abc"));
    }
}
