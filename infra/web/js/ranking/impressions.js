/** @import { Api } from "../api/client.js" */

const LOOK_EVERY_MS = 1000;
const SEND_EVERY_MS = 10_000;
const MOST_IN_ONE_REQUEST = 100;

/**
 * Tells the server which tweets the reader has seen: those of which half was on the screen for a second or
 * two, in a tab that was showing and with no dialog over it.
 */
export class Impressions {
  isPaused = () => false;
  /** @type {Map<Element, string>} The cards that are yet to be seen, with their tweets' ids. */
  #watched = new Map();
  /** @type {Set<Element>} */
  #inView = new Set();
  /** @type {Set<Element>} Those that have stayed in view since the last look. */
  #staying = new Set();
  /** @type {Set<string>} */
  #seen = new Set();
  /** @type {string[]} */
  #unsent = [];
  #observer = new IntersectionObserver((entries) => entries.forEach(this.#note, this), {
    threshold: [0, 0.25, 0.5],
  });
  #api;

  /** @param {Api} api */
  constructor(api) {
    this.#api = api;
    setInterval(() => this.#look(), LOOK_EVERY_MS);
    setInterval(() => this.send(), SEND_EVERY_MS);
    document.addEventListener("visibilitychange", () => this.send());
  }

  /**
   * @param {HTMLElement} card
   * @param {string} id
   */
  watch(card, id) {
    if (this.#seen.has(id)) return;
    this.#watched.set(card, id);
    this.#observer.observe(card);
  }

  /** If it fails, they go with the next ones. */
  async send() {
    const tweet_ids = this.#unsent.splice(0, MOST_IN_ONE_REQUEST);
    if (tweet_ids.length === 0) return;
    await this.#api
      .send("Impressions", "POST", "/2/users/me/impressions", { tweet_ids })
      .catch(() => this.#unsent.push(...tweet_ids));
  }

  /** @param {IntersectionObserverEntry} entry */
  #note({ target, intersectionRatio, intersectionRect }) {
    // Half of a very tall card never fits.
    const fillsTheScreen = intersectionRatio >= 0.25 && intersectionRect.height >= innerHeight / 2;
    if (intersectionRatio >= 0.5 || fillsTheScreen) this.#inView.add(target);
    else for (const cards of [this.#inView, this.#staying]) cards.delete(target);
  }

  #look() {
    const isLooking = !this.isPaused() && !document.hidden && !document.querySelector("dialog");
    for (const [card, id] of this.#watched) {
      if (isLooking && this.#staying.has(card) && !this.#seen.has(id)) {
        this.#seen.add(id);
        this.#unsent.push(id);
      }
      if (card.isConnected && !this.#seen.has(id)) continue;
      this.#observer.unobserve(card);
      this.#watched.delete(card);
      this.#inView.delete(card);
    }
    this.#staying = new Set(isLooking ? this.#inView : []);
  }
}
