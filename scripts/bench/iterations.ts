import { join } from "node:path";
import type { LedgerEvent } from "../../src/ledger/events.ts";
import { writeWhole } from "../../src/system/files.ts";
import { BINARY, execute, median } from "./measure.ts";

const PASS: string = JSON.stringify({
  verdict: "pass",
  evidence: [{ action: "read", observed: "right" }],
  findings: [],
});

function writeContract(folder: string, check: string[], maker: string, iterations: number): void {
  const settings = JSON.stringify({
    criteria: [{ id: "answer", claim: "It is right.", check }],
    maker: { agent: "command", command: ["sh", "-c", maker] },
    checker: { agent: "command", command: ["echo", PASS] },
    budget: { iterations },
  });
  writeWhole(join(folder, "loop-contract.md"), `---\n${settings}\n---\nThe answer is right.\n`);
}

/** Gives the project a loop whose check fails in a new way after each call of `maker`. */
export function wanderingLoop(folder: string, iterations: number, maker = ":"): void {
  writeWhole(join(folder, "answer"), "wrong\n");
  execute(["sh", "-ec", "git add answer; git commit -qm answer"], folder);
  writeContract(
    folder,
    ["diff", "answer", "/dev/null"],
    `${maker}; echo "wrong $PROOFLOOP_ITERATION" > answer`,
    iterations,
  );
}

export const runEvents = (folder: string, expected = 10, ...flags: string[]): LedgerEvent[] =>
  execute([BINARY, "run", "--json", ...flags], folder, expected)
    .stdout.trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** For each iteration, the time from its start to the next one's or the run's end, less what agents and checks took. */
function overheads(events: LedgerEvent[]): number[] {
  const spans: number[] = [];
  let [start, others] = [0, 0];
  for (const event of events) {
    if (event.type === "proof" || event.type === "call-ended") others += event.durationMs ?? 0;
    if (event.type !== "iteration-started" && event.type !== "run-ended") continue;
    if (start) spans.push(Date.parse(event.at) - start - others);
    [start, others] = [Date.parse(event.at), 0];
  }
  return spans;
}

/** The median overhead of an attempt that changes a file and stays red. */
export function redOverhead(folder: string, iterations: number): number {
  wanderingLoop(folder, iterations);
  return median(overheads(runEvents(folder)));
}

/** The same for an attempt that is proven, verified and committed. Each is a campaign of its own. */
export function landedOverhead(folder: string, campaigns: number): number {
  const spans = Array.from({ length: campaigns }, (_, round) => {
    execute(["git", "checkout", "-q", "--", "answer"], folder);
    writeContract(folder, ["grep", "-qx", `right ${round}`, "answer"], `echo right ${round} > answer`, 1);
    return overheads(runEvents(folder, 0, "--fresh"));
  });
  return median(spans.flat());
}
