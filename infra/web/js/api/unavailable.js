/** @import { Answer, Missing } from "./types.js" */
import { Unavailable } from "./http.js";

/** @type {Record<string, Record<string, string>>} By what is missing, and then by `reason`. */
const CAUSES = {
  tweet: {
    not_found: "it does not exist",
    deleted: "it was deleted",
    author_suspended: "its author is suspended",
    tweet_withheld: "it is withheld in your country",
    author_withheld: "its author is withheld in your country",
    blocking: "you block its author",
    blocked_by: "its author blocks you",
    protected: "only its author's approved followers see it",
    members_only: "only the members of its community see it",
  },
  list: {
    not_found: "it does not exist, or is private",
    deleted: "it was deleted",
    author_suspended: "its owner is suspended",
    blocking: "you block its owner",
    blocked_by: "its owner blocks you",
  },
  community: {
    not_found: "it does not exist",
    deleted: "it was deleted",
  },
  account: {
    not_found: "it does not exist",
    deleted: "it was deleted",
    author_suspended: "it is suspended",
    author_withheld: "it is withheld in your country",
    blocking: "you block it",
    blocked_by: "it blocks you",
  },
};

/** @param {Missing} [missing] */
export function whyUnavailable(missing) {
  const thing = missing?.resource_type === "user" ? "account" : (missing?.resource_type ?? "tweet");
  // The account or the community itself is still there to see.
  if (thing === "community" && missing?.reason === "members_only")
    return "This community is for its members. Only they see its posts, and who is in it.";
  if (thing === "account" && missing?.reason === "protected")
    return "This account is protected. Only the followers it has approved see its tweets, likes and follows.";
  const cause = missing && CAUSES[thing]?.[missing.reason];
  return `This ${thing} is not available${cause ? `: ${cause}` : ""}.`;
}

/**
 * What is missing or hidden comes as a 200 with `errors`.
 * @template Data
 * @param {Answer<Data>} answer
 */
export function found({ data, errors }) {
  if (data) return data;
  throw new Unavailable(whyUnavailable(errors?.[0]));
}
