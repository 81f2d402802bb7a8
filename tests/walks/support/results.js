/** Every result that a page has been sent or has shown. One that changes is a fault. */
export class Results {
  /** By room and round. */
  sent = new Map();
  /** By room, round and reader. */
  shown = new Map();

  /** @param {Set<string>} faults */
  constructor(faults) {
    this.faults = faults;
  }

  /** Takes an `ended` message, or the `result` of a room. */
  noteMessage(code, { round, scores, winner, reason, game }) {
    this.#compare(this.sent, `round ${round} of ${code}`, { scores, winner, reason, game });
  }

  /** Takes the words of a result card, which depend on who reads them. */
  noteWords({ code, round, seat }, reader, words) {
    this.#compare(this.shown, `round ${round} of ${code}, as ${reader} reads it in seat ${seat},`, words);
  }

  #compare(known, key, result) {
    if (!known.has(key)) known.set(key, result);
    const [before, now] = [JSON.stringify(known.get(key)), JSON.stringify(result)];
    if (before !== now) this.faults.add(`the result of ${key} changed from ${before} to ${now}`);
  }
}
