//! A live search is listed under a few **anchors**: terms of which every match has at least one.
//! A tweet then meets only the queries that are listed under its own terms.

use std::cmp::Reverse;
use std::collections::HashMap;

use flockline_model::socket::Topic;
use flockline_store::index;
use flockline_text::{Plan, Term};
use itertools::Itertools;

fn topic(term: &Term) -> Topic {
    Topic::Term(index::digest(term))
}

pub fn candidates(plan: &Plan) -> Vec<Topic> {
    match plan {
        Plan::Term(term) => vec![topic(term)],
        Plan::Tweet(_) => Vec::new(),
        Plan::All(plans) | Plan::Any(plans) => plans.iter().flat_map(candidates).collect(),
    }
}

/// Of a conjunction's parts, the one that the fewest others are listed under, so that many queries which share
/// a word do not all wake for it. Failing that, the longest, which tends to be the rarest.
pub fn choose(plan: &Plan, loads: &HashMap<Topic, u64>) -> Vec<Topic> {
    terms(plan, loads).into_iter().map(topic).unique().collect()
}

fn terms<'a>(plan: &'a Plan, loads: &HashMap<Topic, u64>) -> Vec<&'a Term> {
    let cost = |terms: &Vec<&Term>| {
        let load: u64 = terms.iter().map(|term| 1 + loads.get(&topic(term)).unwrap_or(&0)).sum();
        (load, Reverse(terms.iter().map(|term| term.as_str().len()).min()))
    };
    match plan {
        Plan::Term(term) => vec![term],
        // It has been posted already.
        Plan::Tweet(_) => Vec::new(),
        Plan::Any(plans) => plans.iter().flat_map(|plan| terms(plan, loads)).collect(),
        Plan::All(plans) => plans.iter().map(|plan| terms(plan, loads)).min_by_key(cost).unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use flockline_text::Query;

    use super::*;

    fn plan(query: &str) -> Plan {
        Query::parse(query, 100).unwrap().plan()
    }

    #[test]
    fn every_branch_gets_an_anchor_and_a_conjunction_only_one() {
        assert_eq!(
            choose(&plan("(a coffee) OR tea -milk"), &HashMap::new()),
            candidates(&plan("coffee OR tea"))
        );
    }

    #[test]
    fn a_crowded_term_is_avoided() {
        let loads = candidates(&plan("coffee")).into_iter().map(|topic| (topic, 3)).collect();
        assert_eq!(choose(&plan("coffee w1"), &loads), candidates(&plan("w1")));
    }
}
