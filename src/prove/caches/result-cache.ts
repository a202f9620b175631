import type { Env } from "../../system/runtime.ts";

/** How to keep a tool from replaying an earlier result. It must work wherever in a check the tool is started. */
export interface ResultCache {
  /** Variables for one run of a check, given those that it would have had. */
  env(given: Env): Env;
  /** Removes the stored results below `cwd` that no variable turns off. */
  forget?(cwd: string): Promise<void>;
  /** Matches a line that reports on the tests of `name`. The group `cached` matches if they were not run. */
  reported: RegExp;
}

/** `value` after the user's own value, if there is one. */
export const appended = (own: string | undefined, separator: string, value: string): string =>
  own ? own + separator + value : value;
