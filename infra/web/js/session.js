/** @import { Identity } from "./saved.js" */
import { Api } from "./api/client.js";
import { holdsModeratorRole } from "./api/moderation.js";
import { takesUploads } from "./api/upload.js";
import { App } from "./app.js";
import { signUp } from "./local/sign-up.js";
import { local } from "./local/stack.js";
import * as saved from "./saved.js";

/** No public route tells a stack's `MaxTweetLength`. */
const USUAL_MAX_LENGTH = 280;
const MOST_REMEMBERED = 8;

/**
 * Creates the account, if there is none yet.
 * @param {Identity} identity
 */
export async function openSession(identity) {
  if ("url" in identity) {
    const api = new Api(identity.url, identity.token);
    await api.send("Sign in", "POST", "/2/users", {});
    const [me, isModerator, uploads] = await Promise.all([
      api.me(),
      holdsModeratorRole(api),
      takesUploads(api),
    ]);
    return new App(api, me, {
      isLocal: false,
      isModerator,
      takesUploads: uploads,
      maxLength: USUAL_MAX_LENGTH,
    });
  }
  const { subject, country, moderator = false } = identity;
  const [token, settings] = await Promise.all([local.token(subject, moderator), local.settings()]);
  const api = new Api("", token, country ? { "x-viewer-country": country } : {});
  await signUp(api, subject);
  saved.subjects.set([...new Set([subject, ...saved.subjects.get()])].slice(0, MOST_REMEMBERED));
  return new App(api, await api.me(), { isLocal: true, isModerator: moderator, ...settings });
}

/**
 * The page is loaded afresh, so that nothing of the last account is left in it.
 * @param {Identity | null} identity
 */
export async function become(identity) {
  if (identity) await openSession(identity);
  saved.identity.set(identity);
  location.reload();
}
