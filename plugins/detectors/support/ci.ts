import type { Mention } from "proofloop/sdk";
import type { Tree } from "./tree.ts";

export const ABOUT_TESTS = /\b(unit)?(test(s|ing|suite)?|specs?)\b/i;
const PREPARES = /\b(install\w*|set ?up|prepare|configure|build|compile|start|wait|upload|download|cache|report)\b/i;

/** What its own name and its job's say of a step. In a job that tests, a step named for other work weighs less. */
export function labelled(name: string | undefined, job: string): Partial<Mention> {
  const aboutTests = ABOUT_TESTS.test(`${name} ${job}`);
  const prepares = aboutTests && name !== undefined && PREPARES.test(name) && !ABOUT_TESTS.test(name);
  return { title: name, aboutTests, ...(prepares && { confidence: 0.3 }) };
}

export const SHIPS = /release|publish|deploy|nightly|stale/i;

/** A CI step that gates changes. */
export const step = (file: string, { text = "", line }: Tree, more: Partial<Mention> = {}): Mention => ({
  script: text,
  source: { file, line },
  confidence: 0.55,
  gates: true,
  ...more,
});
