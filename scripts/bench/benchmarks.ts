import { statSync } from "node:fs";
import { join } from "node:path";
import { type Link, ORIGIN, seal, unseal } from "../../src/ledger/chain.ts";
import { writeWhole } from "../../src/system/files.ts";
import { checkFlood } from "./check-flood.ts";
import { landedOverhead, redOverhead, runEvents, runsWithCopies, sandboxedCalls, wanderingLoop } from "./iterations.ts";
import { type Benchmark, BINARY, execute, peakMegabytes, race, ratio, repository, SCRATCH } from "./measure.ts";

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

/** 500 packages of 40 files, 320 MB in all. As in real ones, most files are small and a few are large. */
function* dependencyFiles(): Generator<[string, string]> {
  for (let index = 0; index < 20_000; index++) {
    const lines = index % 40 === 0 ? 25_000 : 200;
    yield [`node_modules/p${index % 500}/lib${index % 3}/f${index}.js`, "exports.value = 1;\n\n".repeat(lines)];
  }
}

let monorepoFolder: string | undefined;
function monorepo(): string {
  monorepoFolder ??= repository("monorepo", monorepoFiles());
  return monorepoFolder;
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
    run() {
      const folder = repository("small", []);
      return [
        ratio("Overhead of a red iteration, small project / `node -e 0`", redOverhead(folder, 10, node), 3),
        ratio("Overhead of a landed one / `node -e 0`", landedOverhead(folder, 20, node), 4),
      ];
    },
  },
  {
    name: "sandbox",
    run() {
      const [inside = 0, outside = 0] = sandboxedCalls(repository("sandbox", []), 8);
      const measured = `${inside} ms - ${outside} ms`;
      return [{ what: "What the sandbox adds to a command, ms", measured, value: inside - outside, limit: 30 }];
    },
  },
  {
    name: "monorepo",
    run() {
      const status = (): unknown => execute(["git", "status"], monorepo());
      const discover = race(9, () => execute([BINARY, "discover", "--json"], monorepo()), status);
      return [
        ratio("`discover` / `git status`, 100,000 files", discover, 3),
        ratio("Overhead of a red iteration, 100,000 files / `git status`", redOverhead(monorepo(), 3, status), 5),
        ratio("Overhead of a landed one / `git status`", landedOverhead(monorepo(), 7, status), 5),
      ];
    },
  },
  {
    name: "copies",
    run() {
      const folder = repository("dependencies", [
        [".gitignore", "node_modules\n"],
        ["answer", "0\n"],
        ...dependencyFiles(),
      ]);
      const { times, copiedLater } = runsWithCopies(folder, 3);
      return [
        ratio("A first run of five iterations, 20,000 files of dependencies / `cp -a`", times, 6),
        { what: "Files that a later run copies", measured: "", value: copiedLater, limit: 0 },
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
        ratio("`report`, 100,000 events / 10,000", both(3, "report"), 12),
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
  checkFlood,
];
