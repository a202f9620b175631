import { readState } from "../../ledger/read.ts";
import { statusReport, statusText } from "../../views/status.ts";
import { CONTRACT_FLAG, type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { livenessOf } from "../liveness.ts";
import { locateLoop } from "../locate.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  flags: { contract: CONTRACT_FLAG, json: JSON_FLAG },
  examples: ["proofloop status", "proofloop status --json"],
  async run({ flags }) {
    const places = await locateLoop(flags.contract);
    const state = readState(places);
    const liveness = livenessOf(places, state);
    return report(flags.json, statusReport(places.name, state, liveness), statusText(state, liveness));
  },
});
