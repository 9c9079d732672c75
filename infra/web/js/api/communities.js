/** @import { Api } from "./client.js" */
/** @import { Community } from "./types.js" */
import { found } from "./unavailable.js";

export const COMMUNITY_SHAPE = {
  "community.fields": "description,access,join_policy,member_count,membership",
};

/** A tweet names its community by id alone, so each is looked up once for the whole page. */
export class Communities {
  /** @type {Map<string, Promise<Community>>} */
  #known = new Map();
  #api;

  /** @param {Api} api */
  constructor(api) {
    this.#api = api;
  }

  /** @param {string} id */
  get(id) {
    return this.#known.get(id) ?? this.read(id);
  }

  /**
   * Asks the server, whatever is known.
   * @param {string} id
   * @returns {Promise<Community>}
   */
  read(id) {
    const answer = this.#api.get("Community", `/2/communities/${id}`, COMMUNITY_SHAPE).then(found);
    this.#known.set(id, answer);
    answer.catch(() => this.#known.delete(id));
    return answer;
  }
}

/** @param {Pick<Community, "membership">} community */
export function isStaff({ membership }) {
  return membership === "admin" || membership === "moderator";
}

/** @param {Community} community */
export function isMember(community) {
  return community.membership === "member" || isStaff(community);
}
