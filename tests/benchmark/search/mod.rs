//! Whether search is right, what it costs as the index grows, and how fast it is.

mod compare;
mod costs;
mod draw;
mod indexing;
mod oracle;
mod world;

use crate::data::Post;
use crate::report::{Table, Target};
use world::{STEPS, World};

pub async fn measure(posts: Vec<Post>) -> Table {
    let mut table = Table::new("Search");
    let mut world = World::new(&posts).await;
    world.load(&posts, 0..STEPS / 10).await;
    let queries = costs::draw_queries(&world);
    let on_a_tenth = costs::first_pages(&world, &queries).await;
    world.load(&posts, STEPS / 10..STEPS).await;
    let on_all = costs::first_pages(&world, &queries).await;

    table.add("Tweets, retweets included", world.tweets.len() as f64, Target::None);
    table.add("Posts refused as too long", world.refused as f64, Target::None);
    compare::measure(&mut table, &world).await;
    costs::report(&mut table, &on_a_tenth, &on_all);
    costs::common_with_rare(&mut table, &world).await;
    indexing::measure(&mut table, &world, &posts).await;
    table
}
