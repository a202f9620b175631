import { join } from "node:path";
import { apply } from "../../ledger/fold.ts";
import { readEvents } from "../../ledger/read.ts";
import { emptyState } from "../../ledger/state.ts";
import { writeWhole } from "../../system/files.ts";
import { prepare } from "../../system/loop-paths.ts";
import { goalPage } from "../../views/goal-page.ts";
import { statusReport } from "../../views/status.ts";
import { CONTRACT_FLAG, type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { livenessOf } from "../liveness.ts";
import { locateLoop } from "../locate.ts";
import { report } from "../output.ts";
import { iterationWriter } from "../pages.ts";

export const command: Command = defineCommand({
  flags: { contract: CONTRACT_FLAG, json: JSON_FLAG },
  examples: ["proofloop ledger report"],
  async run({ flags }) {
    const paths = await locateLoop(flags.contract);
    prepare(paths);
    const [state, writeIteration] = [emptyState(), iterationWriter(paths.home)];
    for (const event of readEvents(paths)) {
      apply(state, event);
      writeIteration(event, state);
    }
    const liveness = livenessOf(paths, state);
    const [file, page] = [join(paths.home, "goal.md"), goalPage(state, liveness)];
    writeWhole(file, page);
    return report(
      flags.json,
      { ...statusReport(paths.name, state, liveness), notes: state.notes, file },
      page.trimEnd(),
    );
  },
});
