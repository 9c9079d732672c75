/** @import { Poll, PollOption } from "../api/types.js" */
/** @import { Post } from "../api/posts.js" */
/** @import { App } from "../app.js" */
import { button } from "../ui/controls.js";
import { all, fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { counted } from "../ui/plural.js";
import { timeLeft } from "../ui/time.js";

/** The server's totals trail a vote by a moment. */
const COUNTING_MS = 2000;
const percent = new Intl.NumberFormat(undefined, { style: "percent" });

/**
 * The choices, or the results once the reader has voted, the poll has closed or they ask.
 * @param {App} app
 * @param {Post} post
 */
export function pollView(app, { poll: given, tweet }) {
  if (!given) return undefined;
  const element = h("div", { className: "poll", role: "group", ariaLabel: "Poll", tabIndex: -1 });
  let isPeeking = false;
  // If this fails, the check of each minute makes up for it.
  const recheck = () => app.tweets.recheck([given.id]).catch(() => {});
  const vote = async (/** @type {Poll} */ poll, /** @type {number} */ position) => {
    try {
      await app.polls.vote(poll, position);
      setTimeout(recheck, COUNTING_MS);
    } catch (error) {
      // It may have closed, or have the reader's vote from another tab.
      recheck();
      throw error;
    }
  };
  const peek = () => {
    isPeeking = !isPeeking;
    draw();
  };

  const draw = () => {
    const poll = app.polls.get(given.id);
    if (!poll) return;
    const isClosed = poll.voting_status === "closed";
    const mayVote = !isClosed && !poll.voted;
    const total = poll.options.reduce((sum, it) => sum + it.votes, 0);
    const most = Math.max(1, ...poll.options.map((it) => it.votes));
    const rows = poll.options.map((it) =>
      mayVote && !isPeeking
        ? h(
            "li",
            {},
            button(h("bdi", {}, it.label), () => vote(poll, it.position)),
          )
        : result(it, total, { isChosen: it.position === poll.voted, isAhead: it.votes === most }),
    );
    const state = `${counted(total, "vote")} · ${isClosed ? "Final results" : timeLeft(poll.end_datetime)}`;
    const toggle = mayVote && button(isPeeking ? "Back to voting" : "See results", peek, "link");
    const hadFocus = element.matches(":focus-within");
    const focused = all("button", element).findIndex((it) => it.matches(":focus"));
    const wasOnToggle = !!element.querySelector(".link:focus");
    fill(element, h("ol", {}, ...rows), h("p", "row faint", h("span", "grow", state), toggle));
    if (hadFocus) ((wasOnToggle ? toggle : all("button", element)[focused]) || element).focus();
  };
  element.dataset.poll = given.id;
  element.addEventListener("redraw", draw);
  app.polls.learn(given, tweet.viewer?.voted);
  draw();
  return element;
}

/**
 * @param {PollOption} option
 * @param {number} total
 * @param {{ isChosen: boolean, isAhead: boolean }} standing
 */
function result({ label, votes }, total, { isChosen, isAhead }) {
  const share = total && votes / total;
  const row = h(
    "li",
    { className: isAhead ? "result row ahead" : "result row", title: counted(votes, "vote") },
    h("bdi", {}, label),
    isChosen && h("span", { className: "row", role: "img", ariaLabel: "Your vote" }, icon("check")),
    h("span", "share", percent.format(share)),
  );
  row.style.setProperty("--share", `${100 * share}%`);
  return row;
}
