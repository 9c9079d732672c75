//! `flockline cost`: a month's bill, calculated from what the benchmark measured and from AWS's prices.

mod bill;
mod import;
mod photos;
mod report;
mod usage;
mod warmth;

use std::io::Write;

use anyhow::{Context, Result, ensure};
use bill::{Bill, Prices};
use report::Report;
use usage::{Units, Usage, Workload};

pub use self::import::Imported;

const PRICES: &str = include_str!("prices.yaml");
/// Written by the benchmark.
const UNITS: &str = include_str!("units.json");
const PAGES: &str = include_str!("pages.json");
/// Beyond any real workload, and small enough that no product of the flags overflows.
const LARGEST: f64 = 1e12;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Cost {
    /// Active accounts, in all
    #[arg(long, value_name = "N", value_parser = whole_amount)]
    users: f64,
    /// Tweets that each user posts in a day, on average
    #[arg(long, value_name = "PER_USER", value_parser = amount)]
    posts_per_day: f64,
    /// Followers that each tweet is delivered to, on average. A celebrity's tweet is delivered to none
    #[arg(long, value_name = "PER_TWEET", value_parser = amount)]
    followers: f64,
    /// Home pages of 20 tweets that each user reads in a day, on average
    #[arg(long, value_name = "PER_USER", value_parser = amount)]
    reads_per_day: f64,
    /// Polls of home that find nothing, for each user in a day. Count the other polls as reads
    #[arg(long, value_name = "PER_USER", value_parser = amount, default_value = "0")]
    polls_per_day: f64,
    /// Searches that each user makes in a day
    #[arg(long, value_name = "PER_USER", value_parser = amount, default_value = "0")]
    searches_per_day: f64,
    /// Tweets pushed to each user's sockets in a day
    #[arg(long, value_name = "PER_USER", value_parser = amount, default_value = "0")]
    pushes_per_day: f64,
    /// Photos that each user uploads in a day
    #[arg(long, value_name = "PER_USER", value_parser = amount, default_value = "0")]
    photos_per_day: f64,
    /// Photos that each user downloads in a day, previews included
    #[arg(long, value_name = "PER_USER", value_parser = amount, default_value = "0")]
    photo_views_per_day: f64,
    /// Kilobytes that are kept for a photo
    #[arg(long, value_name = "KB", value_parser = amount, default_value = "1500")]
    photo_size: f64,
    /// Kilobytes in a download, on average. Most are previews
    #[arg(long, value_name = "KB", value_parser = amount, default_value = "150")]
    photo_view_size: f64,
    /// Months of tweets and photos in storage. The bill is still for one month
    #[arg(long, value_name = "N", value_parser = amount, default_value = "12")]
    months_stored: f64,
    /// Execution environments that serve the pages, each with its own cache [default: as many as are busy, or 4]
    #[arg(long, value_name = "N", value_parser = whole_amount)]
    environments: Option<f64>,
}

impl Cost {
    pub fn run(self) -> Result<()> {
        Ok(std::io::stdout().write_all(self.report()?.as_bytes())?)
    }

    fn report(&self) -> Result<String> {
        let workload = self.workload()?;
        let prices: Prices = serde_norway::from_str(PRICES).context("prices.yaml is unreadable")?;
        let mut units: Units = serde_json::from_str(UNITS).context("units.json is unreadable")?;
        let pages: Vec<_> = serde_json::from_str(PAGES).context("pages.json is unreadable")?;
        let page = warmth::page(&pages, warmth::of(&workload)).context("pages.json is empty")?;
        units.set_page(page);
        let mut bill = Bill::new(&Usage::of(&workload, &units), &prices);
        bill.0.extend(self.photos().lines(&prices));
        let idle = Bill::new(&Usage::of(&Workload::default(), &units), &prices).total();
        Ok(Report { workload, page, prices, bill, idle }.to_string())
    }

    fn photos(&self) -> photos::Photos {
        photos::Photos {
            uploads: self.users * self.photos_per_day,
            views: self.users * self.photo_views_per_day,
            stored_kb: self.photo_size,
            viewed_kb: self.photo_view_size,
            months_stored: self.months_stored,
        }
    }

    fn workload(&self) -> Result<Workload> {
        let Self { users, followers, .. } = *self;
        ensure!(followers <= users, "--followers ({followers}) cannot be more than --users ({users})");
        ensure!(self.environments != Some(0.0), "--environments must be at least 1");
        Ok(Workload {
            users,
            followers,
            posts: users * self.posts_per_day,
            reads: users * self.reads_per_day,
            polls: users * self.polls_per_day,
            searches: users * self.searches_per_day,
            pushes: users * self.pushes_per_day,
            months_stored: self.months_stored,
            environments: self
                .environments
                .unwrap_or_else(|| warmth::likely_environments(users * self.reads_per_day)),
        })
    }
}

fn amount(text: &str) -> Result<f64, &'static str> {
    let amount = text.parse().ok().filter(|amount| (0.0..=LARGEST).contains(amount));
    // -0 is in range, and would print with its sign.
    amount.map(f64::abs).ok_or("expected a number from 0 to 1e12, such as 2.5 or 150000")
}

fn whole_amount(text: &str) -> Result<f64, &'static str> {
    let whole = amount(text).ok().filter(|amount| amount.fract() == 0.0);
    whole.ok_or("expected a whole number from 0 to 1e12, such as 150000")
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Command {
        #[command(flatten)]
        cost: Cost,
    }

    fn report(users: &str, posts: &str, followers: &str, reads: &str) -> Result<String> {
        let flags = format!(
            "cost --users {users} --posts-per-day {posts} --followers {followers} --reads-per-day {reads}"
        );
        Command::try_parse_from(flags.split(' '))?.cost.report()
    }

    #[test]
    fn rates_are_for_each_user_and_the_report_gives_their_totals() {
        let report = report("1000", "2.5", "9", "40").unwrap();
        for total in ["2,500 tweets", "25,000 deliveries", "40,000 home pages"] {
            assert!(report.contains(total), "{total} is not in {report}");
        }
    }

    #[test]
    fn what_is_not_an_amount_is_refused_by_its_flag() {
        for bad in ["-1", "NaN", "inf", "1e300", "1,000", "many"] {
            let error = report("10", bad, "1", "1").unwrap_err().to_string();
            assert!(error.contains("--posts-per-day") && error.contains("expected a number"), "{error}");
        }
        assert!(report("1.5", "1", "1", "1").unwrap_err().to_string().contains("whole number"));
    }

    #[test]
    fn there_cannot_be_more_followers_than_users() {
        let error = report("10", "1", "11", "1").unwrap_err();
        assert_eq!(error.to_string(), "--followers (11) cannot be more than --users (10)");
    }

    #[test]
    fn the_smallest_and_the_largest_workloads_give_plain_figures() {
        for amount in ["-0", "1e12"] {
            let report = report(amount, amount, amount, amount).unwrap();
            assert!(["NaN", "inf", " -0"].iter().all(|odd| !report.contains(odd)), "{report}");
        }
    }
}
