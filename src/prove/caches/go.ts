import { appended, type ResultCache } from "./result-cache.ts";

/**
 * GODEBUG is part of the key of every test result and of no compiled package, and Go ignores a setting that it does not
 * know. `-count=1` in GOFLAGS would hide the value from `go env -w`, and break a makefile's `go build $(GOFLAGS)`.
 */
export const go: ResultCache = {
  env: ({ GODEBUG }) => ({ GODEBUG: appended(GODEBUG, ",", `proofloop=${Math.random().toString(36).slice(2)}`) }),
  reported: /\bok {2}(?:\t|\\t)(?<name>[^\s\\]+)(?:\t|\\t)(?:\d|(?<cached>\(cached\)))/,
};
