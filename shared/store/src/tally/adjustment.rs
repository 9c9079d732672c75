use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Counter, audit};
use crate::dynamo::{Key, Write, boolean, number};

/// All that one transaction does to one item, which it may touch only once.
#[derive(Default)]
pub struct Adjustment {
    /// Whether its flag goes up, and the condition on which.
    pub flag: Option<(bool, &'static str)>,
    pub counters: BTreeMap<Counter, i64>,
    pub gains_retweet: bool,
}

impl Adjustment {
    /// A whole batch is journalled at once, afterwards.
    pub fn write(self, key: Key) -> Write {
        let write = Write::update(key, self.expression()).unjournalled();
        let mut write = match self.flag {
            None => write.when("attribute_exists(pk)"),
            Some((true, still)) => {
                write.when("attribute_not_exists(#counted)").and_when(still).bind(":true", boolean(true))
            }
            Some((false, still)) => write.when("attribute_exists(#counted)").and_when(still),
        };
        // A delete that overtakes this write will already have looked for the retweets to take off.
        if self.gains_retweet {
            write = write.and_when("attribute_not_exists(#deleted)");
        }
        self.bind_changes(write)
    }

    /// For after `ADD`.
    pub fn changes(&self) -> String {
        self.counters.keys().map(|counter| format!("#{0} :{0}", counter.name())).join(", ")
    }

    pub fn bind_changes(self, write: Write) -> Write {
        let changes = self.counters.into_iter();
        changes.fold(write, |write, (counter, by)| write.bind(format!(":{}", counter.name()), number(by)))
    }

    fn expression(&self) -> String {
        let flag = |raised| self.flag.filter(|(counted, _)| *counted == raised);
        let seals = self.counters.keys().map(|counter| audit::seal(*counter));
        let clauses = [
            ("SET", flag(true).map(|_| "#counted = :true".to_owned()).unwrap_or_default()),
            ("ADD", self.changes()),
            ("REMOVE", seals.chain(flag(false).map(|_| "#counted".to_owned())).join(", ")),
        ];
        let clauses = clauses.iter().filter(|(_, list)| !list.is_empty());
        clauses.map(|(verb, list)| format!("{verb} {list}")).join(" ")
    }
}
