/** @import { User } from "../api/types.js" */
/** @import { App } from "../app.js" */
import { accountWith } from "../ui/account.js";
import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { PagedList } from "../ui/paged-list.js";

/** @param {App} app */
export function followRequestsSheet(app) {
  /** @type {PagedList<User>} */
  const list = new PagedList({
    fetchPage: (pagination_token) =>
      app.api.users("Follow requests", "/2/users/me/follow_requests", { pagination_token }),
    render(user) {
      // The row stays, so that the next one does not slide under the pointer.
      const showOutcome = (/** @type {string} */ outcome) => {
        const status = h("span", { className: "faint", tabIndex: -1 }, outcome);
        fill(choices, status);
        status.focus();
      };
      const choices = h("div", "row", ...Object.values(requestButtons(app, user, showOutcome)));
      return accountWith(user, choices);
    },
    whenEmpty: () => [
      app.me.protected ? "No one is waiting." : "Your tweets are not protected, so anyone can follow you.",
    ],
  });
  return list.element;
}

/**
 * @param {App} app
 * @param {User} requester
 * @param {(outcome: string) => void} onAnswered
 */
export function requestButtons(app, { id, username }, onAnswered) {
  /** @type {(verb: string, method: string, outcome: string) => HTMLElement} */
  const answer = (verb, method, outcome) => {
    const act = async () => {
      await app.api.send(verb, method, `/2/users/me/followers/${id}`);
      onAnswered(outcome);
    };
    return Object.assign(button(verb, act), { ariaLabel: `${verb} @${username}` });
  };
  return {
    approve: Object.assign(answer("Approve", "PUT", "Approved"), { className: "primary" }),
    refuse: answer("Refuse", "DELETE", "Refused"),
  };
}
