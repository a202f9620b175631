// A cached result is not a run.

import type { Env } from "../../system/runtime.ts";
import { withoutEscapes } from "../../system/text.ts";
import { go } from "./go.ts";
import { gradle } from "./gradle.ts";
import { maven } from "./maven.ts";
import { nx } from "./nx.ts";
import type { ResultCache } from "./result-cache.ts";
import { turbo } from "./turbo.ts";

const CACHES: ResultCache[] = [go, gradle, maven, nx, turbo];
const LONGEST_LINE = 1000;
const NAMES_KEPT = 20_000;

/** Prepares one run of a check in `cwd`, and returns `env` with the variables that turn result caches off. */
export async function turnCachesOff(cwd: string, env: Env = {}): Promise<Env> {
  for (const cache of CACHES) await cache.forget?.(cwd);
  const given = { ...process.env, ...env };
  return Object.assign({ ...env }, ...CACHES.map((cache) => cache.env(given)));
}

/** Notices a result that came from a cache after all, as when a check clears its environment. */
export class ReplayReader {
  replayed = false;
  /** A check may ask twice for the same tests, and have run them the first time. */
  private readonly ran = new Set<string>();

  line(raw: string): void {
    if (this.replayed || raw.length > LONGEST_LINE) return;
    const line = withoutEscapes(raw).trimEnd();
    for (const { reported } of CACHES) {
      const { name, cached } = reported.exec(line)?.groups ?? {};
      if (name === undefined) continue;
      if (cached) this.replayed ||= !this.ran.has(name);
      else if (this.ran.size < NAMES_KEPT) this.ran.add(name);
    }
  }
}
