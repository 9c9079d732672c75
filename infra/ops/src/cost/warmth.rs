//! What a page costs, by how much of the community an execution environment has already read.

use itertools::Itertools;
use serde::Deserialize;

use super::usage::Workload;

/// Lambda retires an environment within a few hours, and sooner if it is idle.
const HOURS_OF_LIFE: f64 = 1.0;
/// About as many accounts as the default cache holds, with a few tweets of each.
const ACCOUNTS_HELD: f64 = 14_000.0;
const PAGE_SECONDS: f64 = 0.02;
/// Requests come in bursts, so Lambda keeps several even for a small app.
const FEWEST_ENVIRONMENTS: f64 = 4.0;

/// One measurement.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
pub struct Page {
    /// How many pages each environment had served, for each account.
    warmth: f64,
    pub read_units: f64,
    pub cpu_ms: f64,
}

pub fn likely_environments(reads_per_day: f64) -> f64 {
    (reads_per_day / 86_400.0 * PAGE_SECONDS).round().max(FEWEST_ENVIRONMENTS)
}

pub fn of(Workload { users, reads, environments, .. }: &Workload) -> f64 {
    let pages_of_one = reads / 24.0 * HOURS_OF_LIFE / environments.max(1.0);
    pages_of_one / users.max(1.0) * (ACCOUNTS_HELD / users.max(1.0)).min(1.0)
}

/// On a straight line between the nearest measurements, and no cheaper than the warmest.
pub fn page(measured: &[Page], warmth: f64) -> Option<Page> {
    let measured = measured.iter().sorted_by(|a, b| a.warmth.total_cmp(&b.warmth)).collect_vec();
    let Some((cold, warm)) = measured.iter().tuple_windows().find(|(_, warm)| warmth < warm.warmth) else {
        return measured.last().map(|warmest| **warmest);
    };
    let share = (warmth - cold.warmth) / (warm.warmth - cold.warmth);
    let between = |part: fn(&Page) -> f64| part(cold) + share * (part(warm) - part(cold));
    Some(Page { warmth, read_units: between(|it| it.read_units), cpu_ms: between(|it| it.cpu_ms) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_lies_between_the_measurements_around_it() {
        let measured = [(2.0, 4.0), (0.0, 20.0), (1.0, 8.0)];
        let measured = measured.map(|(warmth, read_units)| Page { warmth, read_units, cpu_ms: 1.0 });
        let units = [0.0, 0.5, 1.5, 9.0].map(|warmth| page(&measured, warmth).unwrap().read_units);
        assert_eq!(units, [20.0, 14.0, 6.0, 4.0]);
    }

    #[test]
    fn more_environments_or_more_users_than_one_can_hold_make_each_colder() {
        let warmth = |users: f64, environments| {
            of(&Workload { users, reads: 48.0 * users, environments, ..Workload::default() })
        };
        assert_eq!([warmth(1000.0, 1.0), warmth(1000.0, 4.0), warmth(28_000.0, 4.0)], [2.0, 0.5, 0.25]);
    }
}
