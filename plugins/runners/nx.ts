import type { Runner } from "proofloop/sdk";
import { CHECK_TASK, PUBLISHES, TASKS } from "./support/commands.ts";
import { NODE } from "./support/projects.ts";

export const nx: Runner = {
  name: "nx",
  programs: ["nx"],
  needs: NODE,
  checks: [{ kind: "named", command: `${CHECK_TASK}|:(?:test|lint|build)(?: |$)` }, ...TASKS],
  unsafe: PUBLISHES,
  cache: {
    env: { NX_SKIP_NX_CACHE: "true" },
    reported: / nx run (?<name>\S+)(?<cached>.*\[(?:local cache|remote cache|existing outputs match the cache))?/,
  },
};
