/** @import { App } from "../app.js" */
/** @import { Demo } from "./stack.js" */
import { button, eventually } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { local } from "./stack.js";

/**
 * Offers the demo, or else its accounts.
 * @param {(subject: string) => unknown} signIn
 */
export function demoAccounts(signIn) {
  const element = h("div", "stack");
  const draw = (/** @type {Demo} */ { started, accounts }) => {
    if (!started) {
      const start = button("Start the demo community", async () => draw(await local.startDemo()));
      return fill(element, h("p", "faint", "No one here yet? The demo adds a dozen made-up people."), start);
    }
    const people = accounts.map(({ username, name }) => button(h("bdi", {}, name), () => signIn(username)));
    return fill(
      element,
      h("p", "faint", "Or be one of the demo's made-up people:"),
      h("div", "row wrap", ...people),
    );
  };
  return eventually(async () => draw(await local.demo()));
}

/** @param {App} app */
export function offerToFollowDemo(app) {
  const join = async () => {
    const { accounts } = await local.startDemo();
    const usernames = accounts.map((account) => account.username).join();
    const { data } = await app.api.get("Look up", "/2/users/by", { usernames });
    // A third are left for Discover to suggest.
    for (const { id } of data.slice(0, Math.ceil((2 * data.length) / 3))) {
      if (id !== app.me.id)
        await app.api.send("Follow", "POST", "/2/users/me/following", { target_user_id: id });
    }
    app.reloadColumns();
  };
  return button("Follow the demo's people", join, "primary");
}
