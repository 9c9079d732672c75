//! Ids that a spreadsheet or a data frame has taken for numbers, and so changed.

use itertools::Itertools;

pub const FORMATTED: &str =
    "has an id that was formatted as a number, and may have lost digits. Export it again, with ids as text";
pub const ROUNDED: &str =
    "every long id is zeros after 15 digits, as a spreadsheet leaves it. Export it again, with ids as text";

/// What a spreadsheet keeps of a number.
pub const DIGITS_KEPT: usize = 15;

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `1.25018E+18`, `7.0` or `1,234,567`.
pub fn is_formatted_number(id: &str) -> bool {
    let is_scientific = id.split_once(['E', 'e']).is_some_and(|(digits, power)| {
        let is_power = power.starts_with('+') || (digits.contains('.') && is_number(power));
        is_number(&digits.replace(['.', ','], "")) && is_power
    });
    let is_float =
        id.split_once('.').is_some_and(|(whole, part)| is_number(whole) && matches!(part, "0" | "00"));
    let groups = id.split(',').collect_vec();
    let is_grouped = groups.len() > 1
        && groups.iter().all(|it| is_number(it))
        && groups[1..].iter().all(|it| it.len() == 3);
    is_scientific || is_float || is_grouped
}

/// One long id may end in zeros by chance. All of them do not.
#[derive(Default)]
pub struct LongIds {
    first_line: Option<u64>,
    /// How many digits were seen beyond those that are kept.
    zeros: usize,
    has_exact: bool,
}

impl LongIds {
    pub fn add(&mut self, line: u64, id: &str) {
        if let Some(beyond) = id.get(DIGITS_KEPT..).filter(|beyond| is_number(id) && !beyond.is_empty()) {
            self.first_line.get_or_insert(line);
            self.zeros += beyond.len();
            self.has_exact |= beyond.contains(|digit| digit != '0');
        }
    }

    pub fn first_if_all_are_rounded(&self) -> Option<u64> {
        self.first_line.filter(|_| !self.has_exact && self.zeros >= 6)
    }
}
