// Seeded scripts, each held against the real shell. MASK_SCRIPTS and MASK_SEED ask for more, or others.
import { expect, test } from "bun:test";
import fs from "node:fs";
import fc from "fast-check";
import { installed } from "../support/project.ts";
import { Sample } from "./support.ts";

const POSIX = [
  ...["true", "false", "echo x", "rc=$?", "rc=1", "n=$((n + $?))", '[ "$rc" = 0 ]', "exit $rc", "exit $n", "exit"],
  ...["set -e", "set +e", "wait", "trap 'exit 0' EXIT", "trap 'echo bye' EXIT", "trap 'exit $rc' EXIT"],
];
const BASH = ["set -o pipefail", "rc=${PIPESTATUS[0]}", "trap 'exit 1' ERR", "shopt -s inherit_errexit", "((n == 0))"];

function scripts(shell: string) {
  const atom = fc.constantFrom(...POSIX, ...(shell === "bash" ? BASH : []));
  const beside = fc.oneof(
    atom,
    fc.tuple(atom, atom).map(([a, b]) => `{ ${a}; ${b}; }`),
  );
  const forms: ((inner: string, a: string, b: string, depth: number) => string)[] = [
    (x, a) => `${x}; ${a}`,
    (x, a) => `${a}; ${x}`,
    (x, a) => `${x} && ${a}`,
    (x, a) => `${x} || ${a}`,
    (x, a, b) => `${x} && ${a} || ${b}`,
    (x) => `{ ${x}; } | cat`,
    (x) => `true | { ${x}; }`,
    (x) => `! { ${x}; }`,
    (x) => `( ${x} )`,
    (x, a) => `{ ${x}; ${a}; }`,
    (x, a, b) => `if ${x}; then ${a}; else ${b}; fi`,
    (x, a) => `if ${a}; then ${x}; fi`,
    (x, a) => `for i in 1 2; do ${x}; ${a}; done`,
    (x, a) => `while ${x}; do ${a}; break; done`,
    (x, a) => `case $rc in 0) ${x};; *) ${a};; esac`,
    (x, a, _, depth) => `f${depth}() { ${x}; ${a}; }; f${depth}`,
    (x, _, __, depth) => `f${depth}() { ${x}; return $?; }; f${depth}`,
    (x) => `out=$( ${x} )`,
    (x) => `echo "$( ${x} )"`,
    (x) => `{ ${x}; } & wait $!`,
    (x) => `eval '${x.replaceAll("'", "'\\''")}'`,
  ];
  const start = fc.subarray(shell === "bash" ? ["set -e; ", "set -o pipefail; "] : ["set -e; "]);
  const layers = fc.array(fc.tuple(fc.constantFrom(...forms), beside, beside), { minLength: 1, maxLength: 4 });
  return fc
    .tuple(start, layers)
    .map(
      ([options, all]) =>
        `rc=0; n=0; ${options.join("")}${all.reduce((x, [form, a, b], depth) => form(x, a, b, depth), "tsc")}`,
    );
}

for (const shell of ["bash", "dash"])
  test.if(installed(shell))(
    `generated scripts are refused exactly when ${shell} loses the status`,
    async () => {
      using sample = new Sample();
      const plan = { numRuns: Number(process.env.MASK_SCRIPTS ?? 300), seed: Number(process.env.MASK_SEED ?? 1) };
      const [wrong, seen] = [[] as string[], { lost: 0, kept: 0 }];
      for (const script of fc.sample(scripts(shell), plan)) {
        fs.rmSync(`${sample.box}/failed`, { force: true });
        const passes = sample.exitOf([shell, "-c", script]) === 0;
        // Whether a checker that is never reached was meant to be is not for the shell to say.
        if (passes && !sample.exists(`${sample.box}/failed`)) continue;
        seen[passes ? "lost" : "kept"]++;
        const { masks } = await sample.analyse([shell, "-c", script]);
        if (masks.length > 0 !== passes) wrong.push(`${passes ? "missed" : "refused"}: ${script}`);
      }
      expect(wrong).toEqual([]);
      expect(Math.min(seen.lost, seen.kept)).toBeGreaterThan(plan.numRuns / 5);
    },
    600_000,
  );
