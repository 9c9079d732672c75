//! Replays posts through the stack, and reads the top ten trends after every five simulated minutes.

mod plot;
mod rivals;

use std::collections::BTreeSet;
use std::time::Duration;

use flockline::Options;
use flockline_model::Tweet;
use flockline_model::trends::PhraseId;
use flockline_testing::TestApp;
use flockline_text::trends::sighting;
use itertools::Itertools;
use serde_json::{Value, json};

use self::plot::{ACCOUNTS, Plot};
use self::rivals::{Mastodon, PlainCounts};
use crate::data::Post;
use crate::report::{Table, Target};
use crate::rig::{acted_for, for_all};

/// What one way of finding trends has ever had in its top ten.
#[derive(Default)]
struct Score {
    bursts_in_time: BTreeSet<&'static str>,
    campaigns: BTreeSet<&'static str>,
    unplanted: BTreeSet<Vec<PhraseId>>,
}

impl Score {
    /// Each trend is given as its pieces. Gives whether any was neither planted nor met before.
    fn note(&mut self, plot: &Plot, step: usize, top_ten: impl IntoIterator<Item = Vec<PhraseId>>) -> bool {
        let before = self.unplanted.len();
        for trend in top_ten {
            let is = |phrase: &str| pieces(phrase).iter().any(|piece| trend.contains(piece));
            let burst = plot.bursts.iter().find(|(phrase, due)| step + 1 >= *due && is(phrase));
            match (burst, plot.campaigns.iter().find(|phrase| is(phrase))) {
                (Some((phrase, due)), _) => self.bursts_in_time.extend((step <= *due).then_some(phrase)),
                (None, Some(phrase)) => _ = self.campaigns.insert(phrase),
                (None, None) => _ = self.unplanted.insert(trend),
            }
        }
        self.unplanted.len() > before
    }
}

fn pieces(text: &str) -> Vec<PhraseId> {
    let tweet = Tweet { text: text.into(), entities: flockline_text::entities(text), ..Tweet::default() };
    sighting(&tweet).map(|it| it.phrases).unwrap_or_default()
}

pub async fn measure(posts: Vec<Post>) -> Table {
    let (plot, app) = (Plot::around(&posts), TestApp::unguarded(Options::default()).await);
    let users = acted_for(&app, ACCOUNTS).await;
    let (mut plain, mut mastodon, mut scores) =
        (PlainCounts::default(), Mastodon::default(), <[Score; 3]>::default());
    app.pause().await;
    let mut dearest = 0.0_f64;
    for (step, said) in plot.steps.iter().enumerate() {
        // A few of the posts are too long, and are refused.
        for_all(said, async |(author, text)| {
            drop(users[*author].post_json("/2/tweets", json!({"text": text})).await)
        })
        .await;
        app.work_off("IngestQueue").await;
        for queue in ["FanoutQueue", "TallyQueue", "NotifyQueue"] {
            app.hold(queue).await;
        }
        app.advance_clock(Duration::from_secs(295)).await;
        let before = app.usage("search").await;
        let ours: Vec<Value> = users[0].list("/2/trends/by/woeid/1", &[("max_trends", "10")]).await;
        dearest = dearest.max((app.usage("search").await - before).read_units);
        let names = ours.iter().map(|trend| trend["trend_name"].as_str().unwrap()).collect_vec();
        if scores[0].note(&plot, step, names.iter().map(|name| pieces(name))) {
            eprintln!("trends: after {} minutes, one of these was not planted: {names:?}", 5 * (step + 1));
        }
        let said = said.iter().map(|(author, text)| (*author, pieces(text))).collect_vec();
        for (score, top_ten) in
            scores[1..].iter_mut().zip([plain.top_ten(&said), mastodon.top_ten(step, &said)])
        {
            score.note(&plot, step, top_ten.into_iter().map(|piece| vec![piece]));
        }
        app.advance_clock(Duration::from_secs(5)).await;
    }
    let missed =
        plot.bursts.iter().map(|(phrase, _)| phrase).filter(|it| !scores[0].bursts_in_time.contains(*it));
    missed.for_each(|phrase| eprintln!("trends: missed {phrase}"));
    let mut table = Table::new("Trends");
    table.add("Posts replayed", posts.len() as f64, Target::None);
    for (way, score) in ["Flockline", "Plain counts", "Mastodon's formula"].into_iter().zip(scores) {
        let mut add = |measure, count: usize, target| {
            table.add(
                format!("{way}: {measure}"),
                count as f64,
                if way == "Flockline" { target } else { Target::None },
            );
        };
        add(
            "bursts in the top 10 within 10 minutes, of 20",
            score.bursts_in_time.len(),
            Target::AtLeast(18.0),
        );
        add("campaigns ever in it, of 5", score.campaigns.len(), Target::AtMost(0.0));
        add("everyday words ever in it", score.unplanted.len(), Target::AtMost(0.0));
    }
    table.add("Read units for a request that makes the chart, most", dearest, Target::None);
    table
}
