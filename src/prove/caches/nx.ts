import type { ResultCache } from "./result-cache.ts";

export const nx: ResultCache = {
  env: () => ({ NX_SKIP_NX_CACHE: "true" }),
  reported: / nx run (?<name>\S+)(?<cached>.*\[(?:local cache|remote cache|existing outputs match the cache))?/,
};
