import type { InstallSite } from "proofloop/sdk";
import { allEcosystems } from "../../host/ecosystems.ts";
import type { Env } from "../../system/runtime.ts";
import type { Shortfall } from "./shortfall.ts";
import type { Site } from "./site.ts";

/** Dependencies that are missing, or older than their lock file. `top` is the path to the top of the repository. */
export function dependencyShortfalls(site: Site, top: string, env: Env): Shortfall[] {
  const view: InstallSite = {
    top,
    env,
    exists: (path) => site.has(path),
    text: (path) => site.text(path),
    modified: (path) => site.stats(path)?.mtimeMs,
  };
  return allEcosystems().flatMap(({ shortfalls }) => shortfalls?.(view) ?? []);
}
