/** @import { Community } from "../api/types.js" */
/** @import { App } from "../app.js" */
import { COMMUNITY_SHAPE } from "../api/communities.js";
import { afterTyping, button, select } from "../ui/controls.js";
import { openForm } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { counted } from "../ui/plural.js";
import { place } from "../ui/text.js";
import { groupList, groupRow, nameFields } from "./groups.js";

const ACCESS = { public: "Public", members: "Members only" };
const POLICIES = { open: "Anyone can join", approval: "Join by approval", invite: "By invitation" };
const STANDINGS = {
  admin: "You are an admin",
  moderator: "You are a moderator",
  member: "You are a member",
  pending: "You have asked to join",
  banned: "You are banned",
  outsider: "",
};

/**
 * The reader's own, or those that match what is typed.
 * @param {App} app
 */
export function communitiesSheet(app) {
  const field = h("input", { maxLength: 50, dir: "auto", autocapitalize: "none" });
  field.ariaLabel = field.placeholder = "Find a community";
  const results = h("div");
  const search = () => {
    const query = field.value.trim();
    const listing = query
      ? { path: "/2/communities/search", whenEmpty: "No community has such a name." }
      : { path: "/2/users/me/communities", whenEmpty: "You are in no community." };
    const list = groupList(
      app,
      { ...listing, action: "Communities", query: { ...COMMUNITY_SHAPE, query } },
      (/** @type {Community} */ it) => groupRow(it, place.community(it.id), communityFacts(it)),
    );
    fill(results, h("h3", {}, query ? "Found" : "Yours"), list);
  };
  field.oninput = afterTyping(search);
  search();
  const create = () => openCommunityEditor(app, undefined, (id) => location.assign(place.community(id)));
  return h("div", {}, h("div", "padded row", field, button("New community", create, "primary")), results);
}

/** @param {Community} community */
export function communityFacts({ member_count, access, join_policy, membership = "outsider" }) {
  const size = member_count !== undefined && counted(member_count, "member");
  return [size, ACCESS[access], POLICIES[join_policy], STANDINGS[membership]].filter(Boolean).join(" · ");
}

/**
 * @param {App} app
 * @param {Community | undefined} community With none, it makes one.
 * @param {(id: string) => unknown} onSaved
 */
export function openCommunityEditor(app, community, onSaved) {
  const { labels, values } = nameFields(community ?? {}, { name: 50, description: 500 });
  const access = select(ACCESS, { disabled: community?.access === "members" });
  const policy = select(POLICIES);
  access.value = community?.access ?? "public";
  policy.value = community?.join_policy ?? "open";
  let id = community?.id ?? "";
  const submit = async () => {
    const body = { ...values(), access: access.value, join_policy: policy.value };
    if (community) await app.api.send("Edit a community", "PATCH", `/2/communities/${id}`, body);
    else id = (await app.api.send("Create a community", "POST", "/2/communities", body)).data.id;
  };
  openForm(
    {
      title: community ? "Edit community" : "New community",
      verb: "Save",
      submit,
      onDone: () => onSaved(id),
    },
    ...labels,
    h("label", {}, "Who sees its posts", access),
    h("p", "faint", "Once it is for members only, it stays so."),
    h("label", {}, "Who can join", policy),
  );
}
