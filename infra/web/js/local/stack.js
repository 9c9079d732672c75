import { fetchJson } from "../api/http.js";

/** @typedef {Record<"invocations" | "read_units" | "write_units", number>} Usage */
/** @typedef {{ started: boolean, accounts: { username: string, name: string }[], searches: string[] }} Demo */

/** The routes that only `flockline serve` has. */
export const local = {
  /** @type {(subject: string, moderator: boolean) => Promise<string>} */
  token: async (subject, moderator) =>
    (await fetchJson("POST", "/local/token", { subject, moderator })).access_token,
  /** @type {() => Promise<string>} */
  serviceToken: async () =>
    (await fetchJson("POST", "/local/token", { subject: "web-page", service: true })).access_token,
  async settings() {
    const { variables } = await fetchJson("GET", "/local/info");
    return { maxLength: Number(variables.MAX_TWEET_LENGTH), takesUploads: !!variables.MEDIA_BUCKET };
  },
  /** @type {() => Promise<Record<string, Usage>>} */
  usage: async () => (await fetchJson("GET", "/local/usage")).functions,
  /** @type {() => Promise<Record<string, number>>} */
  queues: async () => (await fetchJson("GET", "/local/queues")).queues,
  /** @type {() => Promise<boolean>} */
  isPaused: async () => (await fetchJson("GET", "/local/consumers")).paused.length > 0,
  /** @type {(paused: boolean) => Promise<unknown>} */
  setPaused: (paused) => fetchJson("POST", "/local/consumers", { paused }),
  /** @type {() => Promise<Demo>} */
  demo: () => fetchJson("GET", "/local/demo"),
  /** @type {() => Promise<Demo>} */
  startDemo: () => fetchJson("POST", "/local/demo"),
};
