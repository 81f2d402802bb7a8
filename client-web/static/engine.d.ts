// What the worker uses of the module that the build generates from client-web/worker.
// The page's modules start in the same way.
export default function start(options: { module_or_path: Promise<Response> | WebAssembly.Module | string }): Promise<unknown>;

type Answerer = (...question: unknown[]) => Uint8Array | undefined;
export const assess: Answerer, choose: Answerer, puzzle: Answerer;
