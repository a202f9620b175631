import type { Mention } from "proofloop/sdk";
import type { Tree } from "./tree.ts";

export const ABOUT_TESTS = /\b(unit)?(test(s|ing|suite)?|specs?)\b/i;
export const SHIPS = /release|publish|deploy|nightly|stale/i;

/** A CI step that gates changes. */
export const step = (file: string, { text = "", line }: Tree, more: Partial<Mention> = {}): Mention => ({
  script: text,
  source: { file, line },
  confidence: 0.55,
  ...more,
});
