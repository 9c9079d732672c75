/** @import { Community, Member } from "../api/types.js" */
/** @import { App } from "../app.js" */
import { isStaff } from "../api/communities.js";
import { accountWith } from "../ui/account.js";
import { select } from "../ui/controls.js";
import { openForm } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { PagedList } from "../ui/paged-list.js";
import { remarkField } from "../ui/report.js";
import { addMemberForm, memberButton } from "./groups.js";

/** @type {Record<string, string>} */
const ROLES = { member: "Member", moderator: "Moderator", admin: "Admin" };
const WHEN_EMPTY = { member: "No one here.", pending: "No one is waiting.", banned: "No one is banned." };

/**
 * @param {App} app
 * @param {Community} community
 * @param {keyof typeof WHEN_EMPTY} which
 * @param {() => void} onChange
 */
export function memberList(app, community, which, onChange) {
  const path = `/2/communities/${community.id}/members`;
  const only = which === "member" ? {} : { [which]: "true" };
  const showChange = () => {
    onChange();
    return list.reload();
  };
  /** @type {PagedList<Member>} */
  const list = new PagedList({
    fetchPage: (pagination_token) => app.api.users("Members", path, { ...only, pagination_token }),
    render(member) {
      const office = isStaff({ membership: member.role }) && h("span", "faint", ROLES[member.role]);
      const buttons = isStaff(community) ? staffButtons(app, community, member, showChange) : [];
      return accountWith(member, h("div", "row wrap member-actions", office, ...buttons));
    },
    whenEmpty: () => [WHEN_EMPTY[which]],
  });
  const add = isStaff(community) && which === "member" && addMemberForm(app, path, showChange);
  return h("div", {}, add, list.element);
}

/**
 * @param {App} app
 * @param {Community} community
 * @param {Member} member
 * @param {() => void} onDone
 */
function staffButtons(app, community, member, onDone) {
  const path = `/2/communities/${community.id}/members`;
  const admit = (/** @type {string} */ verb, /** @type {string | undefined} */ role = undefined) =>
    app.api.send(verb, "POST", path, { user_id: member.id, role });
  const release = (/** @type {string} */ verb) =>
    memberButton(verb, member, () => app.api.send(verb, "DELETE", `${path}/${member.id}`).then(onDone));
  /** @type {(verb: string, ban: boolean, consequence: string) => HTMLElement} */
  const sanction = (verb, ban, consequence) =>
    memberButton(verb, member, () => {
      const note = remarkField();
      const query = () => new URLSearchParams({ ban: String(ban), note: note.value.trim() });
      const submit = () => app.api.send(verb, "DELETE", `${path}/${member.id}?${query()}`);
      openForm(
        { title: `${verb} @${member.username}`, verb, submit, onDone },
        h("p", {}, consequence),
        h("label", {}, "Note for the log (optional)", note),
      );
    });
  const changeRole = () => {
    const role = select(ROLES);
    role.value = member.role;
    const submit = () => admit("Change a role", role.value);
    openForm({ title: `@${member.username}`, verb: "Save", submit, onDone }, h("label", {}, "Role", role));
  };

  const ban = sanction("Ban", true, "They cannot join until the ban is lifted. Their posts stay.");
  if (member.role === "banned") return [release("Unban")];
  if (member.role === "pending")
    return [memberButton("Approve", member, () => admit("Approve").then(onDone)), release("Refuse"), ban];
  const isAdmin = community.membership === "admin";
  const isWithinReach = member.id !== app.me.id && (isAdmin || member.role === "member");
  return [
    isAdmin && memberButton("Role", member, changeRole),
    ...(isWithinReach ? [sanction("Remove", false, "They may join again. Their posts stay."), ban] : []),
  ];
}
