import type { LineRule, Runner, Tally, TestOutcome } from "proofloop/sdk";
import { NODE } from "./support/projects.ts";

/** Rules for TAP's test points, which step over the YAML block that may follow each. */
export function testPoints(
  row: () => number,
  onPoint: (indent: number, name: string, outcome: TestOutcome, opens: boolean) => void,
): LineRule[] {
  let pointRow = -1;
  let block: string | undefined;
  return [
    [
      /^( *)(not )?ok (?:\d+(?: -)?(?: |$)|- )(.*)/,
      (indent, not, text) => {
        if (block !== undefined && indent.length >= block.length) return;
        [block, pointRow] = [undefined, row()];
        const [name = "", directive = ""] = text.split(/(?:^| )# (?=skip|todo|time=)/i);
        const outcome = /^(?:skip|todo)/i.test(directive) ? "skipped" : not ? "failed" : "passed";
        onPoint(indent.length, name.replace(/\\([#\\])/g, "$1"), outcome, /(?:ms|SKIP|TODO) \{$/.test(directive));
      },
    ],
    [
      /^( +)(---|\.\.\.)$/,
      (indent, mark) => {
        if (mark === "---" && row() === pointRow + 1) block = indent;
        if (mark === "..." && indent === block) block = undefined;
      },
    ],
  ];
}

/** Any TAP producer. Its plan is its summary, and a subtest's closing point is no test of its own. */
function results(tally: Tally): LineRule[] {
  const fresh = () => ({ points: 0, planned: 0, depth: 0, broken: 0, inBraces: false });
  let run = fresh();
  const close = (missing = 0): void => {
    tally.close({ ...tally.seen, broken: run.broken + missing });
    run = fresh();
  };
  const cutShort = (): void => {
    if (run.planned > 0 && run.points > 0) close(run.planned - run.points);
  };
  tally.onEnd = cutShort;
  const endPoint = (): void => {
    if (++run.points === run.planned) close();
  };
  const onPoint = (indent: number, name: string, outcome: TestOutcome, opens: boolean): void => {
    // Vitest puts a group's point first, and its tests after it in braces.
    if (opens) {
      [run.depth, run.inBraces] = [0, true];
      return;
    }
    if (indent >= run.depth) tally.name(name, outcome);
    else if (outcome === "failed" && tally.seen.failed === 0) run.broken++;
    run.depth = run.inBraces ? 0 : indent;
    if (indent === 0) endPoint();
  };
  const onBrace = (): void => {
    if (!run.inBraces) return;
    [run.depth, run.inBraces] = [0, false];
    endPoint();
  };
  const onPlan = (count: string): void => {
    cutShort();
    if (run.points > 0) close(Math.max(0, Number(count) - run.points));
    else if (count !== "0") run.planned = Number(count);
    else close();
  };
  /** A print without a newline may stand before a point. Only the next number shows that it is one. */
  const onLatePoint = (not: string, number: string, text: string): void => {
    if (Number(number) !== run.points + 1) return;
    const [name = "", directive] = text.split(/ # (?=skip|todo)/i);
    onPoint(0, name, directive ? "skipped" : not ? "failed" : "passed", false);
  };
  const onVersion = (): void => {
    cutShort();
    tally.open();
  };
  return [
    [/^TAP version \d+$/, onVersion],
    [/^1\.\.(\d+)(?: #.*)?$/, onPlan],
    [/^\}$/, onBrace],
    [/^Bail out!/, () => (tally.isOpen || run.planned > 0) && close(1)],
    ...testPoints(() => tally.row, onPoint),
    [/^[^\s#](?:.{0,200}?\S)??(not )?ok (\d+) (?:- )?(.*)/, onLatePoint],
  ];
}

export const tap: Runner = {
  name: "TAP",
  programs: ["tap"],
  needs: NODE,
  results,
  messages: { start: /^\s*not ok\b/, end: /^\s*1\.\.\d/ },
  settings: [".taprc*"],
  manifests: [{ files: ["package.json"], keys: ["tap"] }],
};
