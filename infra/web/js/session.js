/** @import { Identity } from "./saved.js" */
import { Api } from "./api/client.js";
import { ApiError } from "./api/http.js";
import { App } from "./app.js";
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
    return new App(api, await api.user("me"), { isLocal: false, maxLength: USUAL_MAX_LENGTH });
  }
  const { subject, country } = identity;
  const [token, maxLength] = await Promise.all([local.token(subject), local.maxTweetLength()]);
  const api = new Api("", token, country ? { "x-viewer-country": country } : {});
  const username = /^\w{1,15}$/.test(subject) ? subject : undefined;
  await api.send("Sign in", "POST", "/2/users", { name: subject, username }).catch((error) => {
    const isTaken = error instanceof ApiError && error.status === 409;
    throw isTaken
      ? new Error(`Another sign-in has @${subject}. Check the capitals, or pick another name.`)
      : error;
  });
  saved.subjects.set([...new Set([subject, ...saved.subjects.get()])].slice(0, MOST_REMEMBERED));
  return new App(api, await api.user("me"), { isLocal: true, maxLength });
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
