/** @import { Api } from "./api/client.js" */
/** @import { Answer, Counts, Tweet } from "./api/types.js" */
import { referenced } from "./api/posts.js";
import { all } from "./ui/dom.js";
import { missingQuote } from "./ui/tweet-content.js";

const MOST_IN_ONE_REQUEST = 100;
/** The server's counters trail by a moment, in which the page's own sums are the better ones. */
const COUNTING_MS = 3000;
const LISTS = /** @type {const} */ ({
  likes: { counter: "like_count", add: "Like", remove: "Unlike" },
  retweets: { counter: "retweet_count", add: "Retweet", remove: "Undo a retweet" },
});

/** What is known about tweets beyond any one answer, so that every column shows a tweet alike. */
export class Tweets {
  #own = { likes: new Set(), retweets: new Set() };
  /** @type {Set<string>} */
  #deleted = new Set();
  /** @type {Map<string, { counts: Counts, trustedUntil: number }>} */
  #known = new Map();
  #api;
  #path;

  /**
   * @param {Api} api
   * @param {string} accountId
   */
  constructor(api, accountId) {
    this.#api = api;
    this.#path = `/2/users/${accountId}`;
  }

  /** The API does not say of a tweet whether the caller likes it, so the latest likes and retweets are listed. */
  async recallOwn() {
    const max_results = String(MOST_IN_ONE_REQUEST);
    /** @type {Answer<Tweet[]>[]} */
    const [liked, posted] = await Promise.all([
      this.#api.get("Own likes", `${this.#path}/liked_tweets`, { max_results }),
      this.#api.get("Own retweets", `${this.#path}/tweets`, {
        max_results,
        "tweet.fields": "referenced_tweets",
      }),
    ]);
    for (const tweet of liked?.data ?? []) this.#own.likes.add(tweet.id);
    for (const tweet of posted?.data ?? []) this.#own.retweets.add(referenced(tweet, "retweeted"));
    redraw("[data-counts]");
  }

  /**
   * @param {keyof typeof LISTS} list
   * @param {string} id
   */
  has(list, id) {
    return this.#own[list].has(id);
  }

  /**
   * @param {keyof typeof LISTS} list
   * @param {string} id
   */
  async toggle(list, id) {
    const { counter, add, remove } = LISTS[list];
    const [own, had, before] = [this.#own[list], this.has(list, id), this.counts(id)?.[counter] ?? 0];
    if (had) await this.#api.send(remove, "DELETE", `${this.#path}/${list}/${id}`);
    else await this.#api.send(add, "POST", `${this.#path}/${list}`, { tweet_id: id });
    own[had ? "delete" : "add"](id);
    // A push may have brought the new count meanwhile.
    const isCounted = this.counts(id)?.[counter] !== before;
    this.count(id, counter, isCounted ? 0 : had ? -1 : 1);
  }

  /** @param {string} id */
  counts(id) {
    return this.#known.get(id)?.counts;
  }

  /**
   * @param {string} id
   * @param {keyof Counts} counter
   * @param {number} change
   */
  count(id, counter, change) {
    const known = this.#known.get(id);
    if (!known) return;
    known.counts[counter] = Math.max(0, known.counts[counter] + change);
    known.trustedUntil = Date.now() + COUNTING_MS;
    redraw(`[data-counts="${id}"]`);
  }

  /** @param {Tweet} tweet */
  learn({ id, public_metrics }) {
    if (Date.now() < (this.#known.get(id)?.trustedUntil ?? 0)) return;
    this.#known.set(id, { counts: { ...public_metrics }, trustedUntil: 0 });
    redraw(`[data-counts="${id}"]`);
  }

  /** @param {Tweet} tweet */
  async delete(tweet) {
    await this.#api.send("Delete", "DELETE", `/2/tweets/${tweet.id}`);
    this.markDeleted(tweet.id);
    const [parent, quoted] = [referenced(tweet, "replied_to"), referenced(tweet, "quoted")];
    if (parent) this.count(parent, "reply_count", -1);
    if (quoted) this.count(quoted, "quote_count", -1);
  }

  /** @param {string} id */
  isDeleted(id) {
    return this.#deleted.has(id);
  }

  /** @param {string} id */
  markDeleted(id) {
    this.#deleted.add(id);
    takeOffThePage(id);
  }

  /**
   * Counts are never pushed, and a deletion is not replayed, or sent to those who were only notified.
   * @param {string[]} [ids] By default, all that are on the page.
   */
  async recheck(ids = all("[data-shows]").flatMap(idsShownBy)) {
    const waiting = [...new Set(ids)];
    while (waiting.length > 0) {
      const batch = waiting.splice(0, MOST_IN_ONE_REQUEST);
      /** @type {Answer<Tweet[]>} */
      const { data = [] } = await this.#api.get("Refresh counts", "/2/tweets", {
        ids: batch.join(),
        "tweet.fields": "public_metrics",
      });
      for (const tweet of data) this.learn(tweet);
      for (const id of batch) if (!data.some((tweet) => tweet.id === id)) takeOffThePage(id);
    }
  }
}

export function idsInView() {
  const isInView = (/** @type {DOMRect} */ box) =>
    box.bottom > 0 && box.top < innerHeight && box.right > 0 && box.left < innerWidth;
  return all("[data-shows]")
    .filter((card) => isInView(card.getBoundingClientRect()))
    .flatMap(idsShownBy);
}

/** @param {HTMLElement} card */
function idsShownBy(card) {
  return card.dataset.shows?.split(" ") ?? [];
}

/** @param {string} selector */
function redraw(selector) {
  for (const bar of all(selector)) bar.dispatchEvent(new Event("redraw"));
}

/** @param {string} id */
function takeOffThePage(id) {
  for (const row of all(`li:has(> [data-shows~="${id}"])`)) {
    row.dispatchEvent(new Event("leaving", { bubbles: true }));
    const neighbour = row.nextElementSibling ?? row.previousElementSibling;
    if (neighbour && row.matches(":focus-within")) all("article", neighbour)[0]?.focus();
    row.remove();
  }
  for (const quote of all(`[data-quotes="${id}"]`)) quote.replaceWith(missingQuote());
}
