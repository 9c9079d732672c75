use serde::{Deserialize, Serialize};

use crate::record::record;
use crate::{ListId, UserId};

record! {
    /// A timeline of the accounts that its owner has chosen.
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(default)]
    pub struct List {
        pub id: ListId => Lasting,
        pub owner: UserId => Lasting,
        pub name: String => Content,
        pub description: String => Content,
        /// For its owner alone.
        pub private: bool => Lasting,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        pub deleted: bool => Lasting,
    }
}

impl List {
    pub const MOST_MEMBERS: u64 = 5000;
    pub const MOST_PER_OWNER: u64 = 1000;
    /// How many of one owner's an account can be on. Each is looked at for every tweet that it posts.
    pub const MOST_PER_MEMBER: usize = 50;
    /// Of one owner's, so many take deliveries at once. Another that is read takes the place of the oldest.
    pub const MOST_ACTIVE: usize = 20;
}
