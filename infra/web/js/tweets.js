/** @import { Api } from "./api/client.js" */
/** @import { Answer, Counts, Tweet, Viewer } from "./api/types.js" */
/** @import { Polls } from "./polls/polls.js" */
import { TWEET_SHAPE } from "./api/client.js";
import { postsIn, referenced } from "./api/posts.js";
import { all } from "./ui/dom.js";
import { keepingFocus } from "./ui/focus.js";
import { isUnseenEdit, showEdit } from "./ui/tweet-body.js";
import { missingQuote } from "./ui/tweet-content.js";

const MOST_IN_ONE_REQUEST = 100;
/** The server's counters trail by a moment, in which the page's own sums are the better ones. */
const COUNTING_MS = 3000;
/** @type {Record<keyof Viewer, { list: string, counter?: keyof Counts, add: string, remove: string }>} */
const MARKS = {
  liked: { list: "likes", counter: "like_count", add: "Like", remove: "Unlike" },
  retweeted: { list: "retweets", counter: "retweet_count", add: "Retweet", remove: "Undo a retweet" },
  bookmarked: { list: "bookmarks", add: "Bookmark", remove: "Remove a bookmark" },
};

/**
 * @typedef {object} Known
 * @property {Counts & { conversation_count?: number }} counts
 * @property {Partial<Viewer>} viewer
 * @property {number} trustedUntil Until then, an answer may be older than the page's own last change.
 */

/** What is known about tweets beyond any one answer, so that every column shows a tweet alike. */
export class Tweets {
  /** @type {Set<string>} */
  #deleted = new Set();
  /** @type {Map<string, Known>} */
  #known = new Map();
  #api;
  #polls;

  /**
   * @param {Api} api
   * @param {Polls} polls
   */
  constructor(api, polls) {
    this.#api = api;
    this.#polls = polls;
  }

  /**
   * @param {keyof Viewer} mark
   * @param {string} id
   */
  is(mark, id) {
    return this.#known.get(id)?.viewer[mark] ?? false;
  }

  /**
   * @param {keyof Viewer} mark
   * @param {string} id
   */
  async toggle(mark, id) {
    const { list, counter, add, remove } = MARKS[mark];
    const [was, before] = [this.is(mark, id), { ...this.counts(id) }];
    if (was) await this.#api.send(remove, "DELETE", `/2/users/me/${list}/${id}`);
    else await this.#api.send(add, "POST", `/2/users/me/${list}`, { tweet_id: id });
    this.#change(id, ({ viewer }) => Object.assign(viewer, { [mark]: !was }));
    // A push may have brought the new count meanwhile.
    if (counter && this.counts(id)?.[counter] === before[counter]) this.count(id, counter, was ? -1 : 1);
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
    this.#change(id, ({ counts }) => {
      counts[counter] = Math.max(0, counts[counter] + change);
    });
  }

  /**
   * @param {string} id
   * @param {(known: Known) => void} apply
   */
  #change(id, apply) {
    const known = this.#known.get(id);
    if (!known) return;
    apply(known);
    known.trustedUntil = Date.now() + COUNTING_MS;
    redraw(id);
  }

  /** @param {Tweet} tweet */
  learn({ id, public_metrics, conversation_count, viewer }) {
    if (Date.now() < (this.#known.get(id)?.trustedUntil ?? 0)) return;
    const counts = { ...public_metrics, conversation_count };
    this.#known.set(id, { counts, viewer: { ...viewer }, trustedUntil: 0 });
    redraw(id);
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
   * Counts and votes are never pushed, and an edit or a deletion is not replayed, or sent to those who were only notified.
   * @param {string[]} [ids] By default, all that are on the page.
   */
  async recheck(ids = all("[data-shows]").flatMap(idsShownBy)) {
    const waiting = [...new Set(ids)];
    while (waiting.length > 0) {
      const batch = waiting.splice(0, MOST_IN_ONE_REQUEST);
      /** @type {Answer<Tweet[]>} */
      const { data = [], includes } = await this.#api.get("Refresh counts", "/2/tweets", {
        ids: batch.join(),
        "tweet.fields": "public_metrics,conversation_count,viewer,edited_at,referenced_tweets",
        expansions: "attachments.poll_ids",
        "poll.fields": TWEET_SHAPE["poll.fields"],
      });
      for (const tweet of data) this.learn(tweet);
      for (const poll of includes?.polls ?? [])
        this.#polls.learn(poll, data.find((tweet) => tweet.id === poll.id)?.viewer?.voted);
      for (const id of batch) if (!data.some((tweet) => tweet.id === id)) takeOffThePage(id);
      const edited = data.filter((tweet) => isUnseenEdit(tweet) && !referenced(tweet, "retweeted"));
      if (edited.length === 0) continue;
      const query = { ids: edited.map((tweet) => tweet.id).join(), ...TWEET_SHAPE };
      postsIn(await this.#api.get("Refresh edits", "/2/tweets", query)).forEach(showEdit);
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

/** @param {string} id */
function redraw(id) {
  for (const bar of all(`[data-counts="${id}"]`)) bar.dispatchEvent(new Event("redraw"));
}

/** @param {string} id */
function takeOffThePage(id) {
  for (const row of all(`li:has(> [data-shows~="${id}"])`)) {
    row.dispatchEvent(new Event("leaving", { bubbles: true }));
    const neighbour = row.nextElementSibling ?? row.previousElementSibling;
    if (neighbour && row.matches(":focus-within")) all("article", neighbour)[0]?.focus();
    keepingFocus(row, () => row.remove());
  }
  for (const quote of all(`[data-quotes="${id}"]`))
    keepingFocus(quote, () => quote.replaceWith(missingQuote()));
}
