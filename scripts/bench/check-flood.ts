// A check that prints 1 GB, beside the same output piped to a file.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { type Benchmark, BINARY, peakMegabytes, race, ratio, repository, SCRATCH } from "./measure.ts";

const SOURCES: Record<string, string> = {
  "in lines": "yes 'compiling one more file of this rather large project'",
  "in one line": "tr '\\0' x < /dev/zero",
};
const OUTPUT: string = join(SCRATCH, "flood.txt");

/** It floods only the first time, so that a run which repeats its check still takes 1 GB. */
const checkOf = (source: string): string => `if [ ! -e "${OUTPUT}.done" ]; then
  : > "${OUTPUT}.done"
  ${source} | head -c 1000000000
fi
printf '\\nTAP version 14\\nok 1 - it ends\\n1..1\\n'
`;

const CONTRACT = `---
criteria: [{ id: flood, claim: It passes., check: sh check.sh }]
maker: { agent: command, command: ["true"] }
---
The check passes.
`;

const WAYS: Record<string, string> = {
  prove: `exec "$0" prove --allow-masked -- sh check.sh > "$1"`,
  run: `exec "$0" run --fresh --if-red > "$1"`,
};

export const checkFlood: Benchmark = {
  name: "check-flood",
  run: () =>
    Object.entries(SOURCES).flatMap(([shape, source], index) => {
      const folder = repository(`check-flood-${index}`, [
        ["check.sh", checkOf(source)],
        ["loop-contract.md", CONTRACT],
      ]);
      const peaks: number[] = [];
      const action = (script: string) => (): void => {
        peaks.push(peakMegabytes(["sh", "-c", script, BINARY, OUTPUT], folder));
        for (const file of [OUTPUT, `${OUTPUT}.done`]) rmSync(file);
      };
      const [piped = 0, ...times] = race(3, ...['sh check.sh | cat > "$1"', ...Object.values(WAYS)].map(action));
      return [
        ...Object.keys(WAYS).map((way, at) =>
          ratio(`1 GB of check output ${shape}, \`${way}\` / piped to a file`, [times[at] ?? 0, piped], 3),
        ),
        { what: `1 GB of check output ${shape}, peak MB`, measured: "", value: Math.max(...peaks), limit: 100 },
      ];
    }),
};
