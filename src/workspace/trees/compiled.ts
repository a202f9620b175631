import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** Python trusts its cache while a file has the same size and the same time in whole seconds, as a swapped one may. */
export function forgetCompiled(root: string, paths: string[]): void {
  for (const path of paths.filter((path) => path.endsWith(".py"))) {
    const cache = join(root, dirname(path), "__pycache__");
    const stale = existsSync(cache) ? readdirSync(cache).filter((name) => name.startsWith(basename(path, "py"))) : [];
    for (const name of stale) rmSync(join(cache, name), { force: true });
  }
}
