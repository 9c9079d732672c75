//! One reader follows 200 authors and has a full timeline. Tweets then reach fanout one at a time.

use std::time::Duration;

use flockline_testing::{TestApp, User};

use crate::report::{Table, Target};

const AUTHORS: usize = 200;
const FILL: usize = 800;
const MEASURED: usize = 1000;
/// Ids pack less well the further apart they are, so tweets come at a realistic pace.
const BETWEEN_TWEETS: Duration = Duration::from_secs(120);

pub async fn measure() -> Table {
    let app = TestApp::with(&[("ActiveDays", "30")]).await;
    let mut authors = Vec::new();
    for index in 0..AUTHORS {
        authors.push(app.account(&format!("author{index}")).await);
    }
    // The authors' own timelines lapse, so that every write that is counted is one to the reader.
    app.advance_clock(Duration::from_hours(31 * 24)).await;
    let reader = app.account("reader").await;
    for author in &authors {
        reader.follow(author).await;
    }
    app.settle().await;
    app.pause().await;

    deliver_singly(&app, &authors, FILL).await;
    let before = app.usage("fanout").await;
    deliver_singly(&app, &authors, MEASURED).await;
    let used = app.usage("fanout").await - before;
    assert_eq!(reader.home().await.len(), FILL + MEASURED);

    let mut table = Table::new("Delivery");
    table.add(
        "Write units per delivery, folds included",
        used.write_units / MEASURED as f64,
        Target::AtMost(1.3),
    );
    table.add("Read units per tweet, in fanout", used.read_units / MEASURED as f64, Target::None);
    table
}

async fn deliver_singly(app: &TestApp, authors: &[User], tweets: usize) {
    for author in authors.iter().cycle().take(tweets) {
        app.advance_clock(BETWEEN_TWEETS).await;
        author.post("a tweet of ordinary length, with nothing much to say").await;
        app.deliver("FanoutQueue", &app.hold("FanoutQueue").await).await;
    }
}
