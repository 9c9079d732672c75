/** @import { Answer, Includes, Notification } from "../api/types.js" */
/** @import { App } from "../app.js" */
import { PAGE_SIZE, TWEET_SHAPE } from "../api/client.js";
import { postOf } from "../api/posts.js";
import { nameLink } from "../ui/account.js";
import { iconButton, toast } from "../ui/controls.js";
import { all, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { PagedList } from "../ui/paged-list.js";
import { place } from "../ui/text.js";
import { ago } from "../ui/time.js";
import { tweetCard } from "../ui/tweet.js";
import { catchingUp, column } from "./column.js";

const DEEDS = { like: "liked", retweet: "retweeted", follow: "followed you" };
/** A notification can outrun the counter that it is about. */
const COUNTED_AFTER_MS = 1000;

/** @typedef {Notification & { includes?: Includes }} Entry */

/**
 * @param {App} app
 * @param {(count: number) => void} showUnread
 */
export function notificationsColumn(app, showUnread) {
  const path = `/2/users/${app.me.id}/notifications`;
  let unread = 0;
  const setUnread = (/** @type {number} */ count) => {
    unread = count;
    showUnread(count);
  };

  /** @type {PagedList<Entry>} */
  const list = new PagedList({
    isByTime: true,
    render: (entry) => notificationCard(app, entry),
    async fetchPage(pagination_token) {
      const query = { ...TWEET_SHAPE, max_results: PAGE_SIZE, pagination_token };
      /** @type {Answer<Notification[]>} */
      const { data = [], includes, meta } = await app.api.get("Notifications", path, query);
      setUnread(meta?.unread_count ?? 0);
      return { items: data.map((entry) => ({ ...entry, includes })), next: meta?.next_token };
    },
    whenEmpty: () => ["Replies, mentions, likes, retweets and new followers show here."],
    onceLoaded: () =>
      app.live.subscribe(
        catchingUp(list, { channel: "notifications" }, (event) => {
          if (event.type === "error") toast(`Notifications are not live: ${event.detail}`);
          if (event.type !== "notification") return;
          if (list.arrive({ ...event.data, includes: event.includes })) setUnread(unread + 1);
          const ids = event.includes.tweets?.map((tweet) => tweet.id) ?? [];
          setTimeout(() => app.tweets.recheck(ids).catch(toast), COUNTED_AFTER_MS);
        }),
      ),
  });

  list.element.addEventListener("leaving", ({ target }) => {
    if (/** @type {HTMLElement} */ (target).querySelector(".unread")) setUnread(Math.max(0, unread - 1));
  });

  const tool = iconButton("check", "Mark all as read", async () => {
    const shown = all(".unread", list.element);
    const { data } = await app.api.send("Mark as read", "POST", `${path}/read`, { up_to_id: list.newestId });
    for (const card of shown) card.classList.remove("unread");
    setUnread(data.unread_count);
  });
  return column(app, { symbol: "notifications", title: "Notifications", tool, lists: [list] }, list.element);
}

/**
 * @param {App} app
 * @param {Entry} entry
 */
function notificationCard(app, { kind, actor_id, tweet_id, created_at, unread, includes }) {
  const actor = includes?.users?.find((user) => user.id === actor_id);
  const tweet = includes?.tweets?.find((it) => it.id === tweet_id);
  let card;
  if (kind !== "like" && kind !== "retweet" && kind !== "follow") {
    const post = postOf(tweet, includes);
    card = post && tweetCard(app, post);
  } else if (actor) {
    const deed = h(
      "div",
      "byline",
      nameLink(actor),
      h("span", "deed", DEEDS[kind]),
      h("span", "when faint", ago(created_at)),
    );
    const excerpt =
      tweet &&
      h("a", { className: "text", href: place.tweet(tweet.id), dir: "auto" }, tweet.text || "A photo");
    card = h(
      "article",
      { className: `entry notification ${kind}`, tabIndex: -1 },
      icon(kind),
      h("div", {}, deed, excerpt),
    );
    if (tweet) card.dataset.shows = tweet.id;
  }
  card?.classList.toggle("unread", unread);
  return card;
}
