/** @import { Api } from "../api/client.js" */
/** @import { Poll } from "../api/types.js" */
import { all } from "../ui/dom.js";

/** What is known about polls beyond any one answer, so that every column shows a poll alike. */
export class Polls {
  /** @type {Map<string, Poll & { voted?: number }>} By id, which is also the tweet's. */
  #known = new Map();
  #api;

  /** @param {Api} api */
  constructor(api) {
    this.#api = api;
  }

  /** @param {string} id */
  get(id) {
    return this.#known.get(id);
  }

  /**
   * An answer may be older than what is known. Totals rise, a vote stays and a poll does not reopen, so the
   * two can be merged without knowing which.
   * @param {Poll} poll
   * @param {number} [voted] The position that the reader chose.
   */
  learn(poll, voted) {
    const known = this.get(poll.id);
    this.#known.set(poll.id, {
      ...poll,
      options: poll.options.map((it, index) => ({
        ...it,
        votes: Math.max(it.votes, known?.options[index]?.votes ?? 0),
      })),
      voting_status: known?.voting_status === "closed" ? "closed" : poll.voting_status,
      voted: voted ?? known?.voted,
    });
    for (const view of all(`[data-poll="${poll.id}"]`)) view.dispatchEvent(new Event("redraw"));
  }

  /**
   * @param {Poll} poll As it was before the vote.
   * @param {number} position
   */
  async vote(poll, position) {
    await this.#api.send("Vote", "POST", `/2/tweets/${poll.id}/votes`, { position });
    const options = poll.options.map((it) =>
      it.position === position ? { ...it, votes: it.votes + 1 } : it,
    );
    this.learn({ ...poll, options }, position);
  }
}
