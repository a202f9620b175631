import type { LineRule, Runner, Tally } from "proofloop/sdk";
import { formatting, rewriting, verb, verbs } from "./support/commands.ts";
import { before } from "./support/counts.ts";
import { TITLE } from "./support/names.ts";

/** `deno test`. A step counts as a test, since `describe` and `it` make one test of many steps. */
function results(tally: Tally): LineRule[] {
  let unloaded = 0;
  const onSummary = (text: string): void => {
    const count = (word: string): number =>
      before(text, word) + Number(new RegExp(`${word} \\((\\d+) steps?\\)`).exec(text)?.[1] ?? 0);
    const broken = Math.min(unloaded, count("failed"));
    const counts = { passed: count("passed"), failed: count("failed") - broken, skipped: count("ignored"), broken };
    tally.close(counts, !tally.isOpen && counts.passed + counts.failed > 0);
    unloaded = 0;
  };
  const onTest = (name: string, word: string): void => {
    tally.name(name, word === "ok" ? "passed" : word === "ignored" ? "skipped" : "failed");
  };
  return [
    [/^running \d+ tests? from /, () => tally.join()],
    [/^(?:ok|FAILED) \| (\d+ passed.* \| \d+ failed.*) \(\w+\)$/, onSummary],
    [/^Uncaught error from .* FAILED$/, () => unloaded++],
    [/^(.*) \.\.\. (ok|FAILED|ignored) (?:\(due to \d+ failed steps?\) )?\([\dµms]+\)$/, onTest],
  ];
}

export const deno: Runner = {
  name: "deno",
  programs: ["deno"],
  needs: ["{deno.json,deno.jsonc,*.ts}"],
  checks: [...verbs({ test: "test", typecheck: "check", lint: "lint" }), ...formatting(verb("fmt"))],
  unsafe: rewriting(verb("fmt")),
  results,
  messages: { end: /^FAILED \|/ },
  settings: ["deno.json{,c}"],
  source: { declares: String.raw`^Deno\.test(?:\.\w+){0,2}\(${TITLE}` },
};
