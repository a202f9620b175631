import { statSync } from "node:fs";
import { join } from "node:path";
import { type Link, ORIGIN, seal, unseal } from "../../src/ledger/chain.ts";
import type { LedgerEvent } from "../../src/ledger/events.ts";
import { writeWhole } from "../../src/system/files.ts";
import { type Benchmark, BINARY, execute, median, peakMegabytes, race, ratio, repository, SCRATCH } from "./measure.ts";

const node = (): unknown => execute(["node", "-e", "0"], SCRATCH);

function* monorepoFiles(): Generator<[string, string]> {
  const manifest = { private: true, workspaces: ["packages/*"], scripts: { test: "npm test --workspaces" } };
  yield ["package.json", JSON.stringify(manifest)];
  for (let index = 0; index < 500; index++) {
    const folder = `packages/p${index}`;
    yield [`${folder}/package.json`, JSON.stringify({ name: `p${index}`, scripts: { test: "node --test" } })];
    for (let file = 1; file < 200; file++)
      yield [`${folder}/src/d${file % 10}/f${file}.js`, `export default ${file};\n`];
  }
}

let monorepoFolder: string | undefined;
function monorepo(): string {
  monorepoFolder ??= repository("monorepo", monorepoFiles());
  return monorepoFolder;
}

/** Gives the project a loop whose check fails in a new way after each call of `maker`. */
function wanderingLoop(folder: string, iterations: number, maker = ":"): void {
  const agent = { agent: "command", command: ["sh", "-c", `${maker}; echo "wrong $PROOFLOOP_ITERATION" > answer`] };
  const criteria = [{ id: "answer", claim: "It is right.", check: ["diff", "answer", "/dev/null"] }];
  writeWhole(join(folder, "answer"), "wrong\n");
  execute(["sh", "-ec", "git add answer; git commit -qm answer"], folder);
  const settings = JSON.stringify({ criteria, maker: agent, budget: { iterations } });
  writeWhole(join(folder, "loop-contract.md"), `---\n${settings}\n---\nThe answer is right.\n`);
}

const runEvents = (folder: string): LedgerEvent[] =>
  execute([BINARY, "run", "--json"], folder, 10)
    .stdout.trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** The median time from one iteration's start to the next, less what its agent and check took. */
function overhead(folder: string, iterations: number): number {
  wanderingLoop(folder, iterations);
  const spans: number[] = [];
  let [start, others] = [0, 0];
  for (const event of runEvents(folder)) {
    if (event.type === "proof" || event.type === "call-ended") others += event.durationMs ?? 0;
    if (event.type !== "iteration-started") continue;
    if (start) spans.push(Date.parse(event.at) - start - others);
    [start, others] = [Date.parse(event.at), 0];
  }
  return median(spans);
}

/** A project whose ledger has `count` events: a real run's, with its iteration repeated. */
function longLedger(count: number): string {
  const source = repository(`source-${count}`, []);
  wanderingLoop(source, 1);
  const entries = runEvents(source).map(({ v: _v, seq: _seq, at: _at, prev: _prev, hash: _hash, ...entry }) => entry);
  const first = entries.findIndex(({ type }) => type === "iteration-started");
  const cycle = entries.slice(first, -1);
  let last: Link = ORIGIN;
  const lines = Array.from({ length: count }, (_, index) => {
    const entry = index < first ? entries[index] : cycle[(index - first) % cycle.length];
    const line = entry ? seal(entry, last, new Date(), (text) => text) : "";
    last = unseal(line);
    return `${line}\n`;
  });
  const folder = repository(`ledger-${count}`, []);
  writeWhole(join(folder, ".proofloop/loop/ledger.jsonl"), lines.join(""));
  execute([BINARY, "ledger", "init"], folder);
  return folder;
}

export const BENCHMARKS: Benchmark[] = [
  {
    name: "start",
    run: () => [
      ratio(
        "`prove -- true` / `node -e 0`",
        race(40, () => execute([BINARY, "prove", "--", "true"], SCRATCH), node),
        0.75,
      ),
      { what: "The binary's size, MB", measured: "", value: statSync(BINARY).size / 1e6 },
    ],
  },
  {
    name: "iteration",
    run: () => [
      ratio(
        "Overhead per iteration, small project / `node -e 0`",
        [overhead(repository("small", []), 20), ...race(20, node)],
        3,
      ),
    ],
  },
  {
    name: "monorepo",
    run() {
      const status = (): unknown => execute(["git", "status"], monorepo());
      const discover = race(9, () => execute([BINARY, "discover", "--json"], monorepo()), status);
      return [
        ratio("`discover` / `git status`, 100,000 files", discover, 3),
        ratio("Overhead per iteration / `git status`, 100,000 files", [overhead(monorepo(), 8), ...race(9, status)], 5),
      ];
    },
  },
  {
    name: "ledger",
    run() {
      const [long, short] = [longLedger(100_000), longLedger(10_000)];
      const both = (rounds: number, ...args: string[]): number[] =>
        race(rounds, ...[long, short].map((folder) => () => execute([BINARY, ...args], folder)));
      return [
        ratio("`status`, 100,000 events / 10,000", both(5, "status"), 12),
        {
          what: "`status` on 100,000 events, peak MB",
          measured: "",
          value: peakMegabytes([BINARY, "status"], long),
          limit: 150,
        },
        ratio("`ledger record`, 100,000 events / 10,000", both(20, "ledger", "record", "note"), 1.2),
      ];
    },
  },
  {
    name: "flood",
    run: () =>
      Object.entries({
        "in lines": "yes 'compiling one more file of this rather large project'",
        "in one line": "tr '\\0' x < /dev/zero",
      }).map(([shape, source], index) => {
        const folder = repository(`flood-${index}`, []);
        wanderingLoop(folder, 1, `${source} | head -c 1000000000`);
        return {
          what: `1 GB of agent output ${shape}, peak MB`,
          measured: "",
          value: peakMegabytes([BINARY, "run"], folder, 10),
          limit: 100,
        };
      }),
  },
];
