// What the worker uses of the module that the build generates from client-web/worker.
export { default } from "./assets/page.js";
export function choose(
  level: number,
  seed: number,
  cols: number,
  rows: number,
  seats: number,
  first: number,
  moves: Uint8Array,
): number | undefined;
