import { criterionStates } from "../../ledger/criterion-state.ts";
import { readState } from "../../ledger/read.ts";
import { recordByHand } from "../../loop/by-hand.ts";
import { Refusal } from "../../system/errors.ts";
import { shortHash } from "../../views/words.ts";
import { CONTRACT_FLAG, type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { locateLoop } from "../locate.ts";
import { advise } from "../output.ts";

export const command: Command = defineCommand({
  flags: { contract: CONTRACT_FLAG, json: JSON_FLAG },
  examples: ["proofloop approve"],
  operatorOnly: true,
  async run({ flags }) {
    const paths = await locateLoop(flags.contract);
    const state = readState(paths);
    const committed = state.campaign?.landed || state.operator.committed === state.campaign?.tree;
    if (!state.campaign || !committed || criterionStates(state).some(({ status }) => status !== "met")) {
      throw new Refusal("No finished work waits for approval.", "See `proofloop status`.");
    }
    const { tree } = state.campaign;
    const event = recordByHand(paths, { type: "approved", tree });
    return advise(flags, event, `Approved tree ${shortHash(tree)}, and no other. \`proofloop run\` now lands it.`);
  },
});
