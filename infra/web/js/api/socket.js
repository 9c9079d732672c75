/** @import { Api } from "./client.js" */
/** @import { GatewayError, SocketEvent } from "./types.js" */
import { ApiError } from "./http.js";
import { Resender } from "./resender.js";

const SUBSCRIPTIONS_PER_SOCKET = 20;
const PING_EVERY_MS = 60_000;
const PONG_WITHIN_MS = 10_000;
/** Even at this pace, tickets stay within their rate limit. */
const LONGEST_PAUSE_MS = 30_000;

/**
 * @typedef {object} Subscription
 * @property {() => object} request Asked again for each connection, so that it can say where it had got to.
 * @property {(event: SocketEvent) => void} onEvent
 */

/** @typedef {"connecting" | "open" | "lost" | "refused"} State */

/** Any number of subscriptions, over as many sockets as they take. Fires `change` and `reconnected`. */
export class Live extends EventTarget {
  /** @type {Socket[]} */
  #sockets = [];
  #lastId = 0;
  #api;

  /** @param {Api} api */
  constructor(api) {
    super();
    this.#api = api;
  }

  /** @param {State} state */
  hasSocket(state) {
    return this.#sockets.some((socket) => socket.state === state);
  }

  /**
   * @param {Subscription} subscription
   * @param {AbortSignal} [until]
   */
  subscribe(subscription, until) {
    if (until?.aborted) return;
    const socket = this.#sockets.find((it) => it.hasRoom) ?? new Socket(this.#api, this);
    if (!this.#sockets.includes(socket)) this.#sockets.push(socket);
    const id = String(++this.#lastId);
    socket.add(id, subscription);
    until?.addEventListener("abort", () => socket.remove(id));
  }
}

/** One WebSocket, opened again whenever it is lost. */
class Socket {
  /** @type {State} */
  state = "connecting";
  /** @type {Map<string, Subscription>} */
  #subscriptions = new Map();
  /** @type {Map<string, Resender>} The `subscribe` frames of this connection that have not been refused. */
  #requests = new Map();
  /** @type {WebSocket | undefined} */
  #socket;
  #failures = 0;
  #timer = 0;
  #isAskingForTicket = false;
  #api;
  #owner;

  /**
   * @param {Api} api
   * @param {EventTarget} owner
   */
  constructor(api, owner) {
    this.#api = api;
    this.#owner = owner;
    addEventListener("offline", () => this.#expectPong());
    addEventListener("online", () => (this.#socket ? this.#expectPong() : this.#connect()));
    this.#connect();
  }

  get hasRoom() {
    return this.#subscriptions.size < SUBSCRIPTIONS_PER_SOCKET;
  }

  /**
   * @param {string} id
   * @param {Subscription} subscription
   */
  add(id, subscription) {
    this.#subscriptions.set(id, subscription);
    if (this.state !== "open") return;
    // Always the same frame: a try that failed halfway may have moved the sync token past what it left unsent.
    const frame = { action: "subscribe", id, viewer: true, ...subscription.request() };
    this.#requests.set(id, new Resender(() => this.#send(frame)));
  }

  /** @param {string} id */
  remove(id) {
    this.#subscriptions.delete(id);
    this.#giveUp(id);
    this.#send({ action: "unsubscribe", id });
  }

  /** @param {string} id */
  #giveUp(id) {
    this.#requests.get(id)?.stop();
    this.#requests.delete(id);
  }

  async #connect() {
    if (this.#isAskingForTicket) return;
    this.#isAskingForTicket = true;
    clearTimeout(this.#timer);
    try {
      const { data } = await this.#api.send("Connect", "POST", "/2/stream/tickets");
      this.#socket = new WebSocket(data.url);
      this.#socket.onopen = () => this.#opened();
      this.#socket.onmessage = (message) => this.#received(JSON.parse(message.data));
      this.#socket.onclose = () => this.#lost();
    } catch (error) {
      if (error instanceof ApiError && [401, 403].includes(error.status)) this.#become("refused");
      else this.#lost();
    } finally {
      this.#isAskingForTicket = false;
    }
  }

  #opened() {
    if (this.state !== "connecting") this.#owner.dispatchEvent(new Event("reconnected"));
    this.#become("open");
    this.#after(PING_EVERY_MS, () => this.#expectPong());
    for (const [id, subscription] of this.#subscriptions) this.add(id, subscription);
  }

  /** @param {SocketEvent | GatewayError} event */
  #received(event) {
    this.#failures = 0;
    if (event.type === undefined) {
      for (const request of this.#requests.values()) request.mayHaveFailed();
      return;
    }
    if (event.type === "error" && event.retry) {
      this.#requests.get(event.id)?.failed();
      return;
    }
    if (event.type === "error") this.#giveUp(event.id);
    if (event.type === "subscribed") this.#requests.get(event.id)?.stop();
    // Only a pong puts off the next ping: API Gateway counts a socket as idle by what the client sends.
    if (event.type === "pong") this.#after(PING_EVERY_MS, () => this.#expectPong());
    const subscription = this.#subscriptions.get(event.id);
    // Frames are handled side by side, so an unsubscribe can overtake its subscribe.
    if (!subscription && event.type === "subscribed") this.remove(event.id);
    subscription?.onEvent(event);
  }

  /** A connection that has died quietly fires no event. */
  #expectPong() {
    if (this.state !== "open") return;
    this.#send({ action: "ping" });
    this.#after(PONG_WITHIN_MS, () => this.#lost());
  }

  #lost() {
    if (this.#socket) Object.assign(this.#socket, { onclose: null, onmessage: null }).close();
    this.#socket = undefined;
    for (const id of this.#requests.keys()) this.#giveUp(id);
    this.#become("lost");
    const pause = Math.min(LONGEST_PAUSE_MS, 1000 * 2 ** this.#failures++);
    this.#after(pause * (0.7 + 0.3 * Math.random()), () => this.#connect());
  }

  /** @param {object} frame */
  #send(frame) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(frame));
  }

  /**
   * @param {number} milliseconds
   * @param {() => void} next
   */
  #after(milliseconds, next) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(next, milliseconds);
  }

  /** @param {State} state */
  #become(state) {
    this.state = state;
    this.#owner.dispatchEvent(new Event("change"));
  }
}
