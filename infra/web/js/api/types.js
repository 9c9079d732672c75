// The parts of the API's JSON that the page uses. docs/openapi.json has the whole.

/**
 * @typedef {object} User
 * @property {string} id
 * @property {string} name
 * @property {string} username
 * @property {string} [description]
 * @property {string} [profile_image_url]
 * @property {string} [pinned_tweet_id]
 * @property {boolean} [protected]
 * @property {string[]} [connection_status]
 * @property {boolean} [retweets_off]
 * @property {{ followers_count: number, following_count: number, tweet_count: number }} public_metrics
 */

/** @typedef {Record<"reply_count" | "retweet_count" | "like_count" | "quote_count", number>} Counts */

/** @typedef {Record<"liked" | "retweeted" | "bookmarked", boolean>} Viewer */

/** @typedef {{ start: number, end: number }} Span Code points of the text, with `end` exclusive. */

/**
 * @typedef {object} Entities
 * @property {Span[]} [hashtags]
 * @property {Span[]} [cashtags]
 * @property {(Span & { id?: string })[]} [mentions]
 * @property {(Span & { expanded_url: string, display_url: string })[]} [urls]
 */

/**
 * @typedef {object} Tweet
 * @property {string} id
 * @property {string} text
 * @property {string} author_id
 * @property {string} created_at
 * @property {string} conversation_id
 * @property {string} lang
 * @property {Counts} public_metrics
 * @property {Viewer & { voted?: number }} [viewer]
 * @property {string} [category]
 * @property {string} [community_id]
 * @property {string} [edited_at]
 * @property {{ edits_remaining: number, editable_until: string }} [edit_controls]
 * @property {number} [conversation_count] Only in a tweet that answers none.
 * @property {string[]} [latest_reply_ids]
 * @property {string} [reply_settings] A reply has its conversation's.
 * @property {number} [depth] Only in a thread.
 * @property {boolean} [hidden] Only in a thread.
 * @property {string} [in_reply_to_user_id]
 * @property {Entities} [entities]
 * @property {{ media_keys: string[] }} [attachments]
 * @property {{ type: "replied_to" | "quoted" | "retweeted", id: string }[]} [referenced_tweets]
 * @property {string} [reason_text] Only in Discover.
 * @property {Ranking} [ranking] Only in the ranked home.
 */

/**
 * @typedef {object} Media
 * @property {string} media_key
 * @property {string} type
 * @property {string} url
 * @property {string} [alt_text]
 * @property {number} [width]
 * @property {number} [height]
 * @property {string} [preview_image_url]
 * @property {string} [blurhash]
 * @property {boolean} [sensitive]
 */

/** @typedef {{ position: number, label: string, votes: number }} PollOption */

/**
 * @typedef {object} Poll
 * @property {string} id Its tweet's.
 * @property {PollOption[]} options
 * @property {string} end_datetime
 * @property {"open" | "closed"} voting_status
 */

/** @typedef {{ score: number, signals: Record<string, number>, source: "home" | "discover" }} Ranking */

/** @typedef {{ trend_name: string, tweet_count: number }} Trend */

/**
 * @typedef {object} Notification
 * @property {string} id
 * @property {"reply" | "quote" | "mention" | "tweet" | "retweet" | "like" | "follow" | "follow_request"
 *   | "follow_accepted" | "poll_ended" | "app"} kind
 * @property {string} [actor_id]
 * @property {string} [tweet_id]
 * @property {string} created_at
 * @property {boolean} unread
 * @property {Record<string, unknown>} [custom] Only in the app's own.
 */

/** @typedef {Omit<Notification, "actor_id"> & { count: number, actor_ids: string[] }} NotificationGroup */

/** @typedef {{ id: string, phrase: string, expires_at?: string }} MutedWord */

/**
 * @typedef {object} List
 * @property {string} id
 * @property {string} name
 * @property {string} description
 * @property {boolean} private
 * @property {string} owner_id
 * @property {number} member_count
 * @property {number} follower_count
 */

/** @typedef {"admin" | "moderator" | "member" | "pending" | "outsider" | "banned"} Membership */

/**
 * @typedef {object} Community
 * @property {string} id
 * @property {string} name
 * @property {string} description
 * @property {"public" | "members"} access
 * @property {"open" | "approval" | "invite"} join_policy
 * @property {number} [member_count]
 * @property {Membership} [membership] The caller's.
 */

/** @typedef {User & { role: Membership }} Member */

/** @typedef {{ user: User, tweet?: Tweet, media?: Media[] }} ReportedCopy */

/**
 * @typedef {object} Report
 * @property {string} id
 * @property {string} category
 * @property {string} created_at
 * @property {string} [reporter_id]
 * @property {string} [comment]
 * @property {ReportedCopy} [copy]
 */

/**
 * The reports of one tweet or account.
 * @typedef {object} Case
 * @property {string} id
 * @property {"open" | "resolved" | "dismissed"} status
 * @property {string} user_id
 * @property {string} [tweet_id]
 * @property {string} [community_id]
 * @property {string} created_at
 * @property {number} report_count
 * @property {string} [note]
 * @property {Report[]} [reports] A page of them, oldest first.
 */

/**
 * @typedef {object} LogEntry
 * @property {string} id
 * @property {string} action
 * @property {string} [moderator_subject] A community's admins and moderators are not told.
 * @property {string} [moderator_id]
 * @property {string} [user_id]
 * @property {string} [trend_name] An entry has this or `user_id`.
 * @property {string} [tweet_id]
 * @property {string[]} [country_codes]
 * @property {string} [note]
 * @property {string} created_at
 */

/** @typedef {{ resource_type: string, resource_id: string, reason: string }} Missing */

/**
 * @typedef {object} Meta
 * @property {string} [next_token]
 * @property {string} [sync_token]
 * @property {number} [unread_count]
 * @property {string[]} [ancestor_ids]
 * @property {boolean} [more_ancestors]
 */

/** @typedef {{ users?: User[], tweets?: Tweet[], media?: Media[], polls?: Poll[] }} Includes */

/**
 * @template Data
 * @typedef {object} Answer
 * @property {Data} [data]
 * @property {Includes} [includes]
 * @property {Missing[]} [errors]
 * @property {Meta} [meta]
 */

/**
 * @typedef {{ id: string, sync_token?: string } & (
 *   | { type: "subscribed" | "unsubscribed" | "gap" | "pong" }
 *   | { type: "tweet" | "edit", data: Tweet, includes?: Includes, truncated?: boolean }
 *   | { type: "delete", data: { id: string } }
 *   | { type: "notification", data: Notification, includes: Includes }
 *   | { type: "error", detail: string, retry?: boolean }
 * )} SocketEvent
 */

/** @typedef {{ type?: undefined, message: string }} GatewayError A frame was throttled, or its function crashed. */

export {};
