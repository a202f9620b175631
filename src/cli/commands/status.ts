import { readState } from "../../ledger/read.ts";
import { Refusal } from "../../system/errors.ts";
import { statusReport } from "../../views/status.ts";
import { statusText } from "../../views/status-text.ts";
import { CONTRACT_FLAG, type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { livenessOf } from "../liveness.ts";
import { locateLoop } from "../locate.ts";
import { advise } from "../output.ts";

export const command: Command = defineCommand({
  flags: {
    watch: { type: Boolean, description: "Follow the run until it ends; with --json, print one status a line" },
    next: { type: Boolean, description: "With --watch: if the last run is over, wait for another" },
    contract: CONTRACT_FLAG,
    json: JSON_FLAG,
  },
  examples: ["proofloop status", "proofloop status --watch", "proofloop status --json"],
  async run({ flags }) {
    if (flags.next && !flags.watch)
      throw new Refusal("--next goes with --watch.", "Run `proofloop status --watch --next`.");
    const paths = await locateLoop(flags.contract);
    if (flags.watch) return (await import("../live/watch.ts")).watch(paths, flags);
    const state = readState(paths);
    const liveness = livenessOf(paths, state);
    return advise(flags, statusReport(paths.name, state, liveness), statusText(state, liveness));
  },
});
