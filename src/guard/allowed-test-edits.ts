// A check may rightly do better with edited tests: it may lint them, measure coverage, or need a file that was missing. Pure.
import type { CheckResult } from "./compare.ts";
import type { Edit } from "./edits.ts";
import { isTest } from "./findings.ts";
import { differsOnlyInLayout, lostLines } from "./test-text.ts";

const LINTER =
  /\b(?:eslint|oxlint|prettier|biome|xo|standard|tsc|ruff|black|isort|flake8|pyflakes|pylint|mypy|pyright|clippy|(?:go|rust|sh)?fmt|vet|golangci-lint|rubocop|shellcheck|phpstan|codespell)\b| --check\b/;
const RUNNER =
  /\b(?:mocha|jest|vitest|ava|tap|pytest|unittest|rspec|phpunit|nextest|(?:go|cargo|bun|deno|dotnet) test)\b| --test\b/;

/** Whether a check, by the commands that it resolves to, reads tests and runs none. */
export const onlyReads = (commands: string[]): boolean =>
  commands.some((command) => LINTER.test(command)) && !commands.some((command) => RUNNER.test(command));

/** The edits that may stay when the check is tried with the pinned judge a second time. */
export function allowedTestEdits(edits: Edit[], pinned: CheckResult, edited: CheckResult, readsOnly: boolean): Edit[] {
  const noTestFailed = !pinned.report?.failed;
  // With every pinned test loaded and passing, something else is red, such as a coverage threshold.
  const allPassed = !!pinned.report?.passed && !pinned.broken;
  return edits.filter((edit) => {
    const { kind, status, started, before, after } = edit;
    if (kind === "fixture") return status === "added";
    if (!isTest(edit) || !noTestFailed) return false;
    if (status === "added" || !before) return true;
    if (started || status === "deleted") return false;
    if (readsOnly && !edited.report) return true;
    return (
      (edited.report !== undefined && differsOnlyInLayout(before, after)) ||
      (allPassed && lostLines(before, after).length === 0)
    );
  });
}
