import { setTimeout } from "node:timers/promises";

/** A little more than the page's own longest gap within a double tap. */
const DOUBLE_TAP_MS = 450;

/**
 * After a tap that changes the screen, the page drops a quick second one on the same spot. A script can aim that
 * quickly, though a person cannot. So this keeps its first tap on a new screen at a person's pace.
 */
export class TapPace {
  #last = { address: undefined, at: -Infinity };

  /** @param {string} address The page's address now. @param {() => Promise<unknown>} tap */
  async run(address, tap) {
    const early = this.#last.at + DOUBLE_TAP_MS - performance.now();
    if (address !== this.#last.address && early > 0) await setTimeout(early);
    await tap();
    this.#last = { address, at: performance.now() };
  }
}
