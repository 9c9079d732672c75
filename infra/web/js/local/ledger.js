/** @import { Usage } from "./stack.js" */
import { local } from "./stack.js";

const LOOK_EVERY_MS = 100;
const MOST_LOOKS = 30;

/** @typedef {{ actions: string, total: Usage, byFunction: [string, Usage][] }} Bill */

/**
 * Bills actions by the stack's totals before them, and once the queues have run dry after them.
 * Actions that overlap cannot be told apart, and share a bill.
 */
export class Ledger {
  /** @type {{ actions: Set<string>, underWay: number, before: Promise<Record<string, Usage> | undefined> } | undefined} */
  #open;
  #onBill;

  /** @param {(bill: Bill) => void} onBill */
  constructor(onBill) {
    this.#onBill = onBill;
  }

  /**
   * @template T
   * @param {string} action
   * @param {() => Promise<T>} request
   */
  async watch(action, request) {
    this.#open ??= { actions: new Set(), underWay: 0, before: local.usage().catch(() => undefined) };
    const open = this.#open;
    open.actions.add(action);
    open.underWay++;
    const before = await open.before;
    try {
      return await request();
    } finally {
      queuesRunDry().then(async () => {
        if (--open.underWay > 0) return;
        this.#open = undefined;
        const after = await local.usage().catch(() => undefined);
        if (before && after) this.#onBill(bill([...open.actions].join(", "), before, after));
      });
    }
  }
}

async function queuesRunDry() {
  for (let looks = 0; looks < MOST_LOOKS; looks++) {
    await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY_MS));
    if (!Object.values(await local.queues().catch(() => ({}))).some(Boolean)) return;
  }
}

/**
 * @param {string} actions
 * @param {Record<string, Usage>} before
 * @param {Record<string, Usage>} after
 * @returns {Bill}
 */
function bill(actions, before, after) {
  /** @type {(part: (unit: keyof Usage) => number) => Usage} */
  const usage = (part) => ({
    invocations: part("invocations"),
    read_units: part("read_units"),
    write_units: part("write_units"),
  });
  /** @type {[string, Usage][]} */
  const spent = Object.entries(after).map(([name, now]) => [
    name,
    usage((unit) => now[unit] - (before[name]?.[unit] ?? 0)),
  ]);
  // The sweep runs by the clock, whatever anyone does.
  const byFunction = spent.filter(([name, used]) => name !== "sweep" && used.invocations > 0);
  return {
    actions,
    byFunction,
    total: usage((unit) => byFunction.reduce((sum, [, used]) => sum + used[unit], 0)),
  };
}
