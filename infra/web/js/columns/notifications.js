/** @import { Answer, NotificationGroup, SocketEvent } from "../api/types.js" */
/** @import { App } from "../app.js" */
/** @import { Entry } from "../ui/notification.js" */
import { PAGE_SIZE, TWEET_SHAPE } from "../api/client.js";
import { iconButton, toast } from "../ui/controls.js";
import { all, h } from "../ui/dom.js";
import { isGrouped, notificationCard } from "../ui/notification.js";
import { PagedList } from "../ui/paged-list.js";
import { catchingUp, column } from "./column.js";

const PATH = "/2/users/me/notifications";
/** Each with its `kinds`. */
const FILTERS = {
  All: "",
  Mentions: "mention,reply,quote",
  Likes: "like",
  Retweets: "retweet",
  Follows: "follow,follow_request,follow_accepted",
  Tweets: "tweet",
  Polls: "poll_ended",
  App: "app",
};
/** A notification can outrun the inbox and the counter that it is about. A burst then takes one read, too. */
const REREAD_AFTER_MS = 1500;

/**
 * @param {App} app
 * @param {(count: number) => void} showUnread
 */
export function notificationsColumn(app, showUnread) {
  const options = Object.entries(FILTERS).map(([label, value]) => h("option", { value }, label));
  const filter = h("select", { ariaLabel: "Kind", onchange: () => list.reload() }, ...options);
  let unread = 0;
  const setUnread = (/** @type {number} */ count) => {
    unread = count;
    showUnread(count);
  };

  /** @type {PagedList<Entry>} */
  const list = new PagedList({
    isByTime: true,
    keyOf: ({ id, count }) => `${id} ${count}`,
    groupOf: ({ kind, tweet_id }) => (isGrouped(kind) ? `${kind} ${tweet_id}` : undefined),
    render(entry) {
      if (filter.value && !filter.value.split(",").includes(entry.kind)) return undefined;
      const card = notificationCard(app, entry);
      card?.classList.toggle("unread", entry.unread);
      return card;
    },
    async fetchPage(pagination_token) {
      const query = { ...TWEET_SHAPE, kinds: filter.value, max_results: PAGE_SIZE, pagination_token };
      /** @type {Answer<NotificationGroup[]>} */
      const { data = [], includes, meta } = await app.api.get("Notifications", `${PATH}/groups`, query);
      setUnread(meta?.unread_count ?? 0);
      return { items: data.map((group) => ({ ...group, includes })), next: meta?.next_token };
    },
    whenEmpty: () => [
      filter.value ? "None of this kind." : "Replies, mentions, likes, retweets and new followers show here.",
    ],
    onceLoaded: () => app.live.subscribe(catchingUp(list, { channel: "notifications" }, receive)),
  });
  const rereadSoon = rereader(app, list);

  /** @param {SocketEvent} event */
  function receive(event) {
    if (event.type === "error") toast(`Notifications are not live: ${event.detail}`);
    if (event.type !== "notification") return;
    const { data, includes } = event;
    if (data.kind === "follow_accepted") app.followWasAccepted();
    // Only the server can count a group, since the page knows just its newest members.
    const alone = { ...data, includes, count: 1, actor_ids: data.actor_id ? [data.actor_id] : [] };
    rereadSoon(includes.tweets?.map((tweet) => tweet.id));
    if (!isGrouped(data.kind) && list.arrive(alone)) setUnread(unread + 1);
  }

  list.element.addEventListener("leaving", ({ target }) => {
    if (/** @type {HTMLElement} */ (target).querySelector(".unread")) rereadSoon();
  });

  const markRead = iconButton("check", "Mark all as read", async () => {
    const shown = all(".unread", list.element);
    const up_to_id = filter.value ? undefined : list.newestId;
    const { data } = await app.api.send("Mark as read", "POST", `${PATH}/read`, { up_to_id });
    for (const card of shown) card.classList.remove("unread");
    setUnread(data.unread_count);
  });
  const tool = h("div", "row", filter, markRead);
  return column(app, { symbol: "notifications", title: "Notifications", tool, lists: [list] }, list.element);
}

/**
 * Gives a way to have the newest groups read again shortly, with the counts of some tweets.
 * @param {App} app
 * @param {PagedList<Entry>} list
 */
function rereader(app, list) {
  /** @type {string[] | undefined} */
  let due;
  return (/** @type {string[]} */ tweetIds = []) => {
    if (!due) {
      const seen = list.newestId;
      setTimeout(() => {
        list.catchUpFrom(seen);
        app.tweets.recheck(due).catch(toast);
        due = undefined;
      }, REREAD_AFTER_MS);
    }
    due = [...(due ?? []), ...tweetIds];
  };
}
