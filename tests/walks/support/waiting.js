import { setTimeout as sleep } from "node:timers/promises";

/** How long anything may take on a working network before it counts as stuck. It allows for a very busy machine. */
export const PATIENCE_MS = 60_000;

/** Calls `attempt` until it returns something truthy or the time is up, and returns its last answer. */
export async function poll(attempt, limitMs) {
  const deadline = Date.now() + limitMs;
  for (let pauseMs = 60; ; pauseMs = Math.min(1.5 * pauseMs, 500)) {
    const answer = await attempt();
    if (answer || Date.now() > deadline) return answer;
    await sleep(pauseMs);
  }
}

/** The promise's value, or undefined if it takes longer than the limit. */
export async function within(limitMs, promise) {
  let timer;
  const tooLate = new Promise((resolve) => (timer = setTimeout(resolve, limitMs)));
  return Promise.race([promise, tooLate]).finally(() => clearTimeout(timer));
}
