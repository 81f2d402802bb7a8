// What the worker uses of the module that the build generates from client-web/worker.
// The page's modules start in the same way.
export default function start(options: { module_or_path: URL | string }): Promise<unknown>;
export function choose(
  level: number,
  seed: number,
  cols: number,
  rows: number,
  seats: number,
  first: number,
  moves: Uint8Array,
): number | undefined;
