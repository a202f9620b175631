import { before, type Runner } from "../tally.ts";

/** `deno test`. A step counts as a test, since `describe` and `it` make one test of many steps. */
export const deno: Runner = {
  name: "deno",
  read(tally) {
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
  },
};
