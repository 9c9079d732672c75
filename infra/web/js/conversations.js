/** @import { Api } from "./api/client.js" */
/** @import { Answer, Tweet } from "./api/types.js" */
import { referenced } from "./api/posts.js";

const MUTED = "/2/users/me/muted_conversations";

/** The account's say over conversations: which it mutes, and which replies it hides. Fires `hidden`. */
export class Conversations extends EventTarget {
  /** @type {Promise<Set<string>> | undefined} No tweet tells this, so all are read when first needed. */
  #muted;
  /** @type {Map<string, boolean>} The page's own changes, which an answer may predate. */
  #hidden = new Map();
  #api;
  #accountId;

  /**
   * @param {Api} api
   * @param {string} accountId
   */
  constructor(api, accountId) {
    super();
    this.#api = api;
    this.#accountId = accountId;
  }

  /** @param {Tweet} tweet */
  async isMuted({ conversation_id }) {
    this.#muted ??= readMuted(this.#api).catch((error) => {
      this.#muted = undefined;
      throw error;
    });
    return (await this.#muted).has(conversation_id);
  }

  /**
   * @param {Tweet} tweet
   * @param {boolean} isMuted
   */
  async setMuted({ id, conversation_id }, isMuted) {
    if (isMuted) await this.#api.send("Mute a conversation", "POST", MUTED, { tweet_id: id });
    else await this.#api.send("Unmute a conversation", "DELETE", `${MUTED}/${id}`);
    (await this.#muted)?.[isMuted ? "add" : "delete"](conversation_id);
  }

  /**
   * Whether it is another's reply, in a conversation that the account began.
   * @param {Tweet} tweet
   */
  async mayHide(tweet) {
    const parent = referenced(tweet, "replied_to");
    if (!parent || tweet.author_id === this.#accountId) return false;
    if (parent === tweet.conversation_id) return tweet.in_reply_to_user_id === this.#accountId;
    const path = `/2/tweets/${tweet.conversation_id}`;
    const { data } = await this.#api.get("Open a menu", path, { "tweet.fields": "author_id" });
    return data?.author_id === this.#accountId;
  }

  /** @param {Tweet} reply */
  isHidden({ id, hidden = false }) {
    return this.#hidden.get(id) ?? hidden;
  }

  /**
   * @param {Tweet} reply
   * @param {boolean} hidden
   */
  async setHidden({ id }, hidden) {
    await this.#api.send(hidden ? "Hide a reply" : "Unhide a reply", "PUT", `/2/tweets/${id}/hidden`, {
      hidden,
    });
    this.#hidden.set(id, hidden);
    this.dispatchEvent(new Event("hidden"));
  }
}

/** @param {Api} api */
async function readMuted(api) {
  /** @type {Set<string>} */
  const roots = new Set();
  /** @type {string | undefined} */
  let pagination_token;
  do {
    /** @type {Answer<{ conversation_id: string }[]>} */
    const { data = [], meta } = await api.get("Open a menu", MUTED, { max_results: "100", pagination_token });
    for (const { conversation_id } of data) roots.add(conversation_id);
    pagination_token = meta?.next_token;
  } while (pagination_token);
  return roots;
}
