import type { ResultCache } from "./result-cache.ts";

export const turbo: ResultCache = {
  env: () => ({ TURBO_FORCE: "true" }),
  reported:
    /^(?<name>\S+): cache (?:miss, executing|bypass, force executing|(?<cached>hit\b.*, (?:replaying|suppressing) logs))/,
};
