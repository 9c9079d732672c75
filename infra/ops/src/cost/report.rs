//! The bill as text.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::bill::{Bill, Prices};
use super::usage::{DAYS, MEMORY_MB, ROUND_TRIP_MS, Workload};

const LEFT_OUT: &str = "\
Left out: Cognito, the API's transfer, CloudFront, likes, follows, deletes, notifications, other reads, celebrities'
feeds, rebuilds, sockets' connection time, cold starts, retries, tax, free allowances and most volume discounts.";

pub struct Report {
    pub workload: Workload,
    pub page: super::warmth::Page,
    pub prices: Prices,
    pub bill: Bill,
    /// The total when no one uses the stack.
    pub idle: f64,
}

impl Display for Report {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self { workload, page, prices, bill, idle } = self;
        let day = [
            (workload.posts, "tweets"),
            (workload.deliveries(), "deliveries"),
            (workload.reads, "home pages"),
            (workload.polls, "empty polls"),
            (workload.searches, "searches"),
            (workload.pushes, "pushes"),
        ];
        writeln!(out, "Users: {}", grouped(workload.users, 0))?;
        writeln!(out, "A day: {}", list(day))?;
        writeln!(
            out,
            "A page: {:.1} read units, with {} environments",
            page.read_units,
            grouped(workload.environments, 0)
        )?;
        writeln!(out, "Months of tweets stored: {}\n", workload.months_stored)?;

        writeln!(out, "US dollars for {DAYS} days, at {} prices as of {}", prices.region, prices.as_of)?;
        let width = grouped(bill.total(), 2).len();
        let mut row = |name: &str, dollars: f64, detail: &str| {
            writeln!(out, "  {name:<16}  {:>width$}  {detail}", grouped(dollars, 2))
        };
        for line in &bill.0 {
            row(line.service, line.dollars(), &list(line.charges.iter().map(|it| (it.quantity, it.unit))))?;
        }
        let floor = format!("of which {idle:.2} is due when idle: queue polling, the sweep and monitoring");
        row("Total", bill.total(), &floor)?;

        writeln!(
            out,
            "\nMeasured on the local stack, not on AWS: each operation's capacity units, calls and CPU time.\n\
             Calculated: all else. Lambda's time assumes {ROUND_TRIP_MS} ms a round trip, and the share of a core \
             that {MEMORY_MB} MB gets.\n{LEFT_OUT}"
        )
    }
}

/// Names what there is some of.
fn list(amounts: impl IntoIterator<Item = (f64, &'static str)>) -> String {
    let describe = |(amount, unit): (f64, _)| {
        let decimals = if amount < 10.0 && amount.fract() != 0.0 { 2 } else { 0 };
        format!("{} {unit}", grouped(amount, decimals))
    };
    let list = amounts.into_iter().filter(|(amount, _)| *amount > 0.0).map(describe).join(", ");
    if list.is_empty() { "nothing".into() } else { list }
}

/// With commas between the thousands.
fn grouped(amount: f64, decimals: usize) -> String {
    let mut text = format!("{amount:.decimals$}");
    let digits = text.find('.').unwrap_or(text.len());
    for place in (3..digits).step_by(3) {
        text.insert(digits - place, ',');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_grouped_after_rounding() {
        let amounts = [0.0, 999.0, 999.999, 1_234_567.891];
        assert_eq!(amounts.map(|it| grouped(it, 2)), ["0.00", "999.00", "1,000.00", "1,234,567.89"]);
        assert_eq!(grouped(150e6, 0), "150,000,000");
    }
}
