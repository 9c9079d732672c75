/** @import { User } from "../api/types.js" */
/** @import { App } from "../app.js" */
/** @import { Relation } from "../ui/account.js" */
import { relationButton } from "../ui/account.js";
import { button } from "../ui/controls.js";
import { confirmThen } from "../ui/dialog.js";
import { openReportForm } from "../ui/report.js";
import { requestButtons } from "./follow-requests.js";
import { openListChooser } from "./lists.js";

/**
 * The buttons on another's profile. They come and go, so each has a name by which the focus finds it again.
 * @param {App} app
 * @param {User} user
 * @param {() => void} onChange
 * @returns {Record<string, HTMLElement | false>}
 */
export function profileActions(app, user, onChange) {
  const { id, username, retweets_off = false, connection_status = [] } = user;
  const is = (/** @type {string} */ status) => connection_status.includes(status);
  const change = (/** @type {Relation} */ relation) => relationButton(app, user, relation, onChange);

  const retweetsVerb = retweets_off ? "Turn on retweets" : "Turn off retweets";
  const toggleRetweets = async () => {
    const body = { target_user_id: id, retweets: retweets_off };
    await app.api.send(retweetsVerb, "POST", "/2/users/me/following", body);
    app.reloadColumns();
    onChange();
  };
  const remove = () =>
    confirmThen("Remove", `@${username} stops following you, and is not told.`, async () => {
      await app.api.send("Remove a follower", "DELETE", `/2/users/me/followers/${id}`);
      onChange();
    });
  return {
    ...(is("follow_request_received") && requestButtons(app, user, onChange)),
    follow: !is("blocking") && change("following"),
    lists: !is("blocking") && button("Add to lists", () => openListChooser(app, user)),
    mute: change("muting"),
    block: change("blocking"),
    retweets: is("following") && button(retweetsVerb, toggleRetweets),
    remove: is("followed_by") && button("Remove follower", remove),
    report: button("Report", () => openReportForm(app, { user_id: id })),
  };
}
