/** @import { Child } from "./dom.js" */
import { Unavailable } from "../api/http.js";
import { isOlder } from "../api/posts.js";
import { failure, spinner } from "./controls.js";
import { all, fill, h } from "./dom.js";
import { keepingFocus } from "./focus.js";

/** A column that is left open for days starts again at this length, unless it is being read. */
const MOST_ITEMS = 500;

/**
 * @template Item
 * @typedef {{ items: Item[], next?: string }} Page
 */

/**
 * @template Item
 * @typedef {object} Source
 * @property {(token: string | undefined) => Promise<Page<Item>>} fetchPage
 * @property {(item: Item) => HTMLElement | undefined} render
 * @property {() => Child[]} whenEmpty
 * @property {(item: Item) => string} [keyOf] Items with one key show once. By default it is the id.
 * @property {(item: Item) => string | undefined} [groupOf] One that arrives replaces the newest of its group.
 * @property {boolean} [isByTime] Newest first, and not in the order of the pages.
 * @property {() => void} [onceLoaded]
 */

/**
 * A list that fetches its next page when its end comes near. A row that comes live fires `arrived`.
 * @template {{ id: string }} Item
 */
export class PagedList {
  #list = h("ol", "items");
  #end = h("div");
  element = h("div", {}, this.#list, this.#end);
  hasFailed = false;
  #source;
  #nearEnd = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && this.#load(this.#next));
  /** @type {string | undefined} */
  #next;
  /** @type {Item[] | undefined} What has come live during the request that is under way. */
  #meanwhile;
  #hasLoaded = false;

  /** @param {Source<Item>} source */
  constructor(source) {
    this.#source = source;
    this.reload();
  }

  get newestId() {
    return all(":scope > li", this.#list)[0]?.dataset.id;
  }

  /** Whether starting again would disturb no one. */
  get isAtRest() {
    return !this.element.closest(".scroller")?.scrollTop && !this.element.matches(":focus-within, :hover");
  }

  reload() {
    return this.#load(undefined);
  }

  /** @param {Item} item */
  arrive(item) {
    this.#meanwhile?.push(item);
    const last = all(":scope > li", this.#list).at(-1)?.dataset.id;
    const isOnLaterPage = this.#next && last && isOlder(item.id, last);
    const group = this.#source.groupOf?.(item);
    const [previous] = group ? all(`:scope > [data-group="${group}"]`, this.#list) : [];
    const isOutdated = previous && isOlder(item.id, previous.dataset.id ?? "0");
    const row = isOnLaterPage || isOutdated ? undefined : this.#add(item);
    if (row && previous) keepingFocus(previous, () => previous.remove());
    row?.classList.add("arrived");
    row?.dispatchEvent(new Event("arrived", { bubbles: true }));
    if (this.#list.childElementCount > MOST_ITEMS && this.isAtRest && !this.#meanwhile) this.reload();
    return row !== undefined;
  }

  /**
   * Adds what is newer than `id`, or starts again if that is more than a page.
   * @param {string | undefined} id
   */
  async catchUpFrom(id) {
    const page = await this.#source.fetchPage(undefined).catch(() => undefined);
    const isWhole = page && (!page.next || page.items.some((item) => id && !isOlder(id, item.id)));
    if (!isWhole) return this.reload();
    for (const item of page.items) this.arrive(item);
  }

  /** @param {string | undefined} token */
  async #load(token) {
    /** @type {Item[]} */
    const meanwhile = [...(this.#meanwhile ?? [])];
    this.#meanwhile = meanwhile;
    this.hasFailed = false;
    this.#nearEnd.disconnect();
    keepingFocus(this.#end, () => fill(this.#end, spinner()));
    let isGone = false;
    const page = await this.#source.fetchPage(token).catch((error) => {
      isGone = error instanceof Unavailable;
      return failure(error, () => this.#load(token));
    });
    const isOvertaken = this.#meanwhile !== meanwhile;
    if (isOvertaken) return;
    this.#meanwhile = undefined;
    if (page instanceof HTMLElement) {
      this.hasFailed = true;
      if (isGone) keepingFocus(this.#list, () => fill(this.#list));
      fill(this.#end, page);
      return;
    }

    keepingFocus(this.#list, () => {
      if (!token) fill(this.#list);
      for (const item of page.items) this.#add(item);
    });
    this.#next = page.next;
    for (const item of meanwhile) this.arrive(item);
    // A page may be short, or even empty, and still have a next. Observing anew reports where the end is now.
    if (page.next) this.#nearEnd.observe(this.#end);
    else fill(this.#end, h("div", "notice empty", ...this.#source.whenEmpty()));
    if (!this.#hasLoaded) this.#source.onceLoaded?.();
    this.#hasLoaded = true;
  }

  /** @param {Item} item */
  #add(item) {
    const key = this.#source.keyOf?.(item) ?? item.id;
    const rows = all(":scope > li", this.#list);
    const content = rows.every((row) => row.dataset.key !== key) && this.#source.render(item);
    if (!content) return undefined;
    const row = h("li", {}, content);
    Object.assign(row.dataset, { id: item.id, key, group: this.#source.groupOf?.(item) ?? "" });
    const older = this.#source.isByTime && rows.find((other) => isOlder(other.dataset.id ?? "0", item.id));
    return this.#list.insertBefore(row, older || null);
  }
}
