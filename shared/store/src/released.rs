//! Public paths of earlier releases. Nothing in the project uses them. Each module here is re-exported by its
//! namesake.

pub mod celebrities {
    pub use crate::marks::{Marks, get as marks, set as set_mark};
}

pub mod connections {
    use flockline_model::socket::{Connection, HomeStream};

    use crate::sockets::connections::update_stream;
    use crate::{Result, Store};

    #[deprecated(note = "use `update_stream`")]
    pub async fn update_home(
        store: &Store,
        connection: &mut Connection,
        change: impl Fn(&mut HomeStream) + Send + Sync,
    ) -> Result<()> {
        let Some(id) = connection.subscribed_home().map(|(home, _)| home.id.clone()) else { return Ok(()) };
        update_stream(store, connection, &id, change).await
    }
}

pub mod devices {
    use flockline_model::UserId;
    use flockline_model::contacts::Device;

    use crate::notifications::devices::register_within;
    use crate::{Result, Store};

    #[deprecated(note = "use `register_within`")]
    pub async fn register(store: &Store, account: UserId, device: &Device) -> Result<()> {
        register_within(store, account, device, usize::MAX).await.map(drop)
    }
}

pub mod inbox {
    use flockline_model::contacts::Destination;
    use flockline_model::{Notification, UserId};

    use crate::notifications::Claim;
    use crate::{Result, Store};

    #[deprecated(note = "use `Claim::take`")]
    pub async fn claim(store: &Store, account: UserId, of: &Notification, to: &Destination) -> Result<bool> {
        Claim::new(account, of, to).take(store).await
    }

    #[deprecated(note = "use `Claim::release`")]
    pub async fn release(store: &Store, account: UserId, of: &Notification, to: &Destination) -> Result<()> {
        Claim::new(account, of, to).release(store).await
    }
}

pub mod limits {
    pub use crate::limits::RateLimit as Allowance;
}

pub mod notifications {
    #[deprecated(note = "use `address_book`")]
    pub mod book {
        pub use crate::notifications::address_book::*;
    }
}

pub mod queues {
    pub use crate::queues::{Received as Taken, receive as take};
}

pub mod retweets {
    use flockline_model::{Entry, TweetId, UserId};

    use crate::{Result, Store, tweets};

    #[deprecated(note = "use `among`")]
    pub async fn by_any(store: &Store, original: TweetId, accounts: &[UserId]) -> Result<Vec<Entry>> {
        let Some(original) = tweets::get(store, original).await? else { return Ok(Vec::new()) };
        crate::retweets::among(store, &original, accounts).await
    }
}

pub mod tally {
    use flockline_model::{Job, TweetId};

    use crate::{Result, Store};

    #[deprecated(note = "use `recount`")]
    pub async fn reconcile(store: &Store, jobs: &[Job]) -> Result<Vec<TweetId>> {
        let jobs: Vec<_> = jobs.iter().filter_map(|job| job.clone().try_into().ok()).collect();
        Ok(crate::tally::recount(store, &jobs).await?.engaged.into_iter().collect())
    }
}
