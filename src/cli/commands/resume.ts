import { GO_ON } from "../../views/next-steps.ts";
import { liftStop, stopRequest } from "../../workspace/stop-request.ts";
import { CONTRACT_FLAG, type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { locateLoop } from "../locate.ts";
import { advise } from "../output.ts";

export const command: Command = defineCommand({
  flags: { contract: CONTRACT_FLAG, json: JSON_FLAG },
  examples: ["proofloop resume"],
  operatorOnly: true,
  async run({ flags }) {
    const paths = await locateLoop(flags.contract);
    const lifted = stopRequest(paths) !== undefined;
    liftStop(paths);
    const now = lifted ? "The stop is lifted." : "The loop was not stopped.";
    return advise(flags, { stopped: false, lifted }, `${now} ${GO_ON}`);
  },
});
