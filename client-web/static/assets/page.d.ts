// What the loader uses of the module that the build generates from client-web/page.
export default function start(options: { module_or_path: URL }): Promise<unknown>;
