import { join } from "node:path";
import type { LedgerEvent } from "../../src/ledger/events.ts";
import { writeWhole } from "../../src/system/files.ts";
import { BINARY, execute, median, race } from "./measure.ts";

const PASS: string = JSON.stringify({
  verdict: "pass",
  evidence: [{ action: "read", observed: "right" }],
  findings: [],
});

function writeContract(
  folder: string,
  check: string[],
  maker: string,
  iterations: number,
  caps = {},
  workspace = {},
): void {
  const settings = JSON.stringify({
    criteria: [{ id: "answer", claim: "It is right.", check }],
    maker: { agent: "command", command: ["sh", "-c", maker] },
    checker: { agent: "command", command: ["echo", PASS] },
    workspace,
    budget: { iterations, ...caps },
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

/** The median of the overheads that `campaign` gives, and of `yardstick`. They take turns, so that a busy spell hits both. */
function against(yardstick: () => unknown, rounds: number, campaign: (round: number) => LedgerEvent[]): number[] {
  const [ours, theirs]: [number[], number[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    ours.push(...overheads(campaign(round)));

    theirs.push(...race(3, yardstick));
  }
  return [median(ours), median(theirs)];
}

/** For an attempt that changes a file and stays red. */
export function redOverhead(folder: string, rounds: number, yardstick: () => unknown): number[] {
  wanderingLoop(folder, 4);
  return against(yardstick, rounds, () => runEvents(folder, 10, "--fresh"));
}

/** For an attempt that is proven, verified and committed. */
export const landedOverhead = (folder: string, rounds: number, yardstick: () => unknown): number[] =>
  against(yardstick, rounds, (round) => {
    writeContract(folder, ["grep", "-qx", `right ${round}`, "answer"], `echo right ${round} > answer`, 1);
    return runEvents(folder, 0, "--fresh");
  });

/** What an agent that does nothing takes in the sandbox, and without it. */
export function sandboxedCalls(folder: string, rounds: number): number[] {
  const times: Record<string, number[]> = { auto: [], off: [] };
  for (let round = 0; round < rounds; round++)
    for (const [sandbox, durations] of Object.entries(times)) {
      writeContract(folder, ["false"], ":", 4, { stall: 5 }, { sandbox });
      for (const event of runEvents(folder, 10, "--fresh"))
        if (event.type === "call-ended") durations.push(event.durationMs ?? 0);
    }
  return Object.values(times).map(median);
}

/** Whole runs of five iterations that make every folder anew, beside `cp -a`. Also how many files a later run copies. */
export function runsWithCopies(folder: string, rounds: number): { times: number[]; copiedLater: number } {
  writeContract(folder, ["grep", "-x", "5", "answer"], "echo $PROOFLOOP_ITERATION > answer", 5, { stall: 5 });
  const [copy, ours, theirs] = [`${folder}-copy`, [] as number[], [] as number[]];
  const timed = (action: () => unknown): number => {
    execute(["sync"], folder);
    const start = performance.now();
    action();
    return performance.now() - start;
  };
  for (let round = 0; round < rounds; round++) {
    execute([BINARY, "folders", "--remove"], folder);
    ours.push(timed(() => runEvents(folder, 0, "--fresh")));
    execute(["rm", "-rf", copy], folder);
    theirs.push(timed(() => execute(["cp", "-a", folder, copy], folder)));
  }
  const copiedLater = runEvents(folder, 0, "--fresh").reduce(
    (sum, event) => sum + (event.type === "copied" ? event.files : 0),
    0,
  );
  return { times: [median(ours), median(theirs)], copiedLater };
}
