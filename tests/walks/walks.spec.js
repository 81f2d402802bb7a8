import { takeSteps } from "./support/actions.js";
import { checkWalk } from "./support/checks.js";
import { test } from "./support/fixtures.js";
import { SCENES } from "./support/scenes.js";

/** Reads a whole number from the environment. */
function setting(name, fallback) {
  const text = process.env[name] || String(fallback);
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`${name} must be a whole number above 0, not "${text}"`);
  return Number(text);
}

const firstSeed = setting("SEED", 1);
const walks = setting("WALKS", process.env.SEED ? 1 : SCENES.length);
const steps = setting("STEPS", 36);

for (let seed = firstSeed; seed < firstSeed + walks; seed += 1) {
  const scene = SCENES[(seed - 1) % SCENES.length];
  test(`seed ${seed}: ${scene.name}`, async ({ startWalk }) => {
    const walk = await startWalk(seed);
    await scene.setUp(walk, walk.random("scene"));
    await takeSteps(walk, steps);
    await checkWalk(walk);
  });
}
