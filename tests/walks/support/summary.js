/** Such as "tap 12, reload 3", the most frequent first. */
function tally(items) {
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  const sorted = [...counts].sort(([, one], [, other]) => other - one);
  return sorted.map(([item, count]) => `${item} ${count}`).join(", ");
}

/** A Playwright reporter that prints what the walks covered, and the seeds that failed. */
export default class Summary {
  #walks = [];
  #failedSeeds = [];

  onTestEnd(test, { attachments }) {
    const seed = test.title.match(/^seed (\d+)/)?.[1];
    const coverage = attachments.find(({ name }) => name === "_coverage");
    if (seed && coverage) this.#walks.push(JSON.parse(coverage.body));
    if (seed && !test.ok()) this.#failedSeeds.push(Number(seed));
  }

  onEnd() {
    if (this.#walks.length === 0) return;
    const all = (field) => this.#walks.flatMap((walk) => walk[field]);
    const localRounds = all("localRounds").reduce((sum, count) => sum + count);
    console.log(`\n${this.#walks.length} walks took ${all("actions").length} actions: ${tally(all("actions"))}.`);
    console.log(`\nThey used ${new Set(all("tapped")).size} distinct controls: ${tally(all("tapped"))}.`);
    console.log(`\nThey finished ${localRounds} local rounds and ${all("endings").length} online: ${tally(all("endings"))}.`);
    if (this.#failedSeeds.length > 0) {
      const seeds = this.#failedSeeds.sort((one, other) => one - other);
      console.log(`\nFailed seeds: ${seeds.join(", ")}. Run one alone with: make walks SEED=${seeds[0]} WALKS=1`);
    }
  }
}
