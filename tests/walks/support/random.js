import { createHash } from "node:crypto";

/** Random choices that depend only on a seed. */
export class Random {
  #drawn = 0;

  /** @param {string} seed */
  constructor(seed) {
    this.seed = seed;
  }

  /** A number from 0 up to, but not including, 1. */
  fraction() {
    this.#drawn += 1;
    return createHash("sha256").update(`${this.seed}/${this.#drawn}`).digest().readUInt32BE() / 2 ** 32;
  }

  /** True with this probability. */
  chance(probability) {
    return this.fraction() < probability;
  }

  /** One of the items, each as likely as its weight. Undefined if no item has any weight. */
  pick(items, weightOf = () => 1) {
    const weights = items.map(weightOf);
    let rest = this.fraction() * weights.reduce((sum, weight) => sum + weight, 0);
    return items.find((_, index) => (rest -= weights[index]) < 0);
  }
}
