/** @import { Community } from "../api/types.js" */
/** @import { App } from "../app.js" */
/** @import { Visit } from "./sheets.js" */
import { isMember, isStaff } from "../api/communities.js";
import { button } from "../ui/controls.js";
import { confirmThen } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { postList } from "../ui/lists.js";
import { tabs } from "../ui/tabs.js";
import { place } from "../ui/text.js";
import { communityFacts, openCommunityEditor } from "./communities.js";
import { memberList } from "./community-members.js";
import { drawSummary } from "./groups.js";

/**
 * @param {string} id
 * @param {Visit} visit
 */
export async function communitySheet(id, { app, keep }) {
  const path = `/2/communities/${id}`;
  const [summary, below] = [h("div", "profile stack"), h("div")];
  const showChange = () => {
    app.reloadColumns();
    // An unlisted community is gone for whoever leaves it.
    draw().catch(() => location.replace(place.communities));
  };
  const remove = () =>
    confirmThen("Delete", "The community goes for good, and all its posts with it.", async () => {
      await app.api.send("Delete a community", "DELETE", path);
      app.reloadColumns();
      location.replace(place.communities);
    });

  const draw = async () => {
    const community = await app.communities.read(id);
    const { name, membership } = community;
    const isAdmin = membership === "admin";
    drawSummary(summary, community, [communityFacts(community)], {
      keep: button("Add column", () => keep({ kind: "community", id, name })),
      join: joinButton(app, community, showChange),
      reports: isStaff(community) && button("Reports", () => location.assign(place.reports)),
      edit: isAdmin && button("Edit community", () => openCommunityEditor(app, community, showChange)),
      remove: (isAdmin || app.isModerator) && button("Delete community", remove),
    });
    // The open tab stays, unless what the reader may see and do there has changed.
    if (below.dataset.membership !== String(membership)) fill(below, panels(app, community, showChange));
    below.dataset.membership = String(membership);
  };
  await draw();
  return h("div", {}, summary, below);
}

/**
 * @param {App} app
 * @param {Community} community
 * @param {() => void} onChange
 */
function joinButton(app, community, onChange) {
  const { id, membership, join_policy } = community;
  const path = `/2/communities/${id}/members`;
  const leave = () => app.api.send("Leave", "DELETE", `${path}/me`).then(onChange);
  const join = () => app.api.send("Join", "POST", path, {}).then(onChange);
  if (membership === "pending") return button("Withdraw request", leave);
  if (isMember(community))
    return button("Leave", () => confirmThen("Leave", "Its posts leave your home.", leave));
  if (membership === "banned" || join_policy === "invite") return false;
  return button(join_policy === "open" ? "Join" : "Ask to join", join, "primary");
}

/**
 * @param {App} app
 * @param {Community} community
 * @param {() => void} onChange
 */
function panels(app, community, onChange) {
  return tabs({
    Posts: () => postList(app, { action: "Community", path: `/2/communities/${community.id}/tweets` }),
    Members: () => memberList(app, community, "member", onChange),
    ...(isStaff(community) && {
      Waiting: () => memberList(app, community, "pending", onChange),
      Banned: () => memberList(app, community, "banned", onChange),
    }),
  });
}
