//! What each kind of work takes, at one size and at ten times that, and beside other ways to keep timelines.

mod community;
mod layouts;
mod meter;
pub mod reading;
mod requests;

use community::Community;
use layouts::{Layout, Trial};
use meter::{HEADING, Meter};
use requests::Requests;

use crate::data::Data;
use crate::output::{Bar, Output};
use crate::report::{Table, Target};
use crate::rig::Rig;

const POSTS: usize = 100;
/// As at Twitter.
const READS_PER_POST: usize = 50;

pub async fn measure(data: &Data, accounts: usize, output: &Output) -> Table {
    let (mut table, posts) = (Table::new("Operations, against their targets"), data.posts());
    let large = data.graph_of(accounts);
    for graph in [&data.graph_of(large.len() / 10), &large] {
        let community = Community::load(Rig::with(&[]).await, graph, &posts).await;
        let trials = layouts::compare(&community).await;
        let requests = Requests::measure(&community).await;
        let follows: usize = graph.iter().map(Vec::len).sum();
        println!("## Operations, with {} accounts and {follows} follows\n", graph.len());
        print(&requests, &trials);
        judge(&mut table, graph.len(), &requests, &trials);
        if graph.len() == large.len() {
            record(output, &requests, &trials);
        }
    }
    table
}

fn print(requests: &Requests, trials: &[Trial; 4]) {
    println!("| Flockline, end to end {HEADING}");
    requests.named().iter().for_each(|(name, meter)| println!("{}", meter.row(&name.replace('_', " "))));
    println!("\n| At the store {HEADING}");
    for (work, index) in ["delivery", "home read", "empty poll"].into_iter().zip(0..) {
        for Trial { layout, delivery, home_read, empty_poll } in trials {
            println!(
                "{}",
                [delivery, home_read, empty_poll][index].row(&format!("{work}: {}", layout.name()))
            );
        }
    }
    println!();
}

fn judge(table: &mut Table, accounts: usize, requests: &Requests, [ours, list, rows, _]: &[Trial; 4]) {
    let mut add =
        |measure: &str, value, target| table.add(format!("{accounts} accounts: {measure}"), value, target);
    add("write units per delivery, singly", write_units(&requests.delivery), Target::AtMost(1.3));
    add(
        "write units per delivery, from a busy queue",
        write_units(&requests.busy_delivery),
        Target::AtMost(1.0),
    );
    for (other, least) in [(list, 10.0), (rows, 1.5)] {
        let (name, theirs) = (other.layout.name(), &other.delivery);
        add(
            &format!("write units per delivery, {name} over ours"),
            write_units(theirs) / write_units(&ours.delivery),
            Target::AtLeast(least),
        );
        add(
            "the same in money, reads included",
            theirs.price() / ours.delivery.price(),
            Target::AtLeast(least),
        );
    }
    add("CPU for a warm page of 20, ms", requests.home_read.each(|used| used.cpu_ms), Target::AtMost(2.0));
}

fn write_units(meter: &Meter) -> f64 {
    meter.each(|used| used.write_units)
}

fn record(output: &Output, requests: &Requests, trials: &[Trial; 4]) {
    output.units("units", &requests.named().map(|(name, meter)| (name, meter.units())).into_iter().collect());
    let bars = |value: fn(&Trial) -> f64| {
        let bar = |trial: &Trial| {
            let is_ours = trial.layout == Layout::HeadAndBody;
            Bar { label: trial.layout.name().into(), value: value(trial), is_ours }
        };
        Vec::from(trials.each_ref().map(bar))
    };
    output.plot("delivery", "Write units per delivery", &bars(|trial| write_units(&trial.delivery))[..3]);
}
