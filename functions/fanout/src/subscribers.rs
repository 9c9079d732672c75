use flockline_model::FollowerShard;
use flockline_model::timeline::TimelineId;
use flockline_store::sources::Audience;
use flockline_store::{Result, Store};

pub enum Subscribers {
    Few(Vec<TimelineId>),
    /// More than can be served at once.
    Many(Vec<FollowerShard>),
}

impl Subscribers {
    /// `first` reads so many of them. The count may lag, so it only guides: the shards cover everyone whatever their number.
    pub async fn of<Read>(
        store: &Store,
        audience: Audience,
        first: impl FnOnce(usize) -> Read,
    ) -> Result<Self>
    where
        Read: Future<Output = Result<Vec<TimelineId>>>,
    {
        let (counted, most) = (audience.subscribers, store.settings.shard_size);
        if counted <= most as u64 {
            let few = first(most + 1).await?;
            if few.len() <= most {
                return Ok(Self::Few(few));
            }
        }
        Ok(Self::Many(FollowerShard::split(counted.max(2 * most as u64), most as u64).collect()))
    }
}
