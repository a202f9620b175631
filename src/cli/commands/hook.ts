import { text } from "node:stream/consumers";
import * as v from "valibot";
import { findContract } from "../../contract/find.ts";
import { readContract } from "../../contract/load.ts";
import { Halt } from "../../loop/halt.ts";
import { answerStop } from "../../loop/interactive.ts";
import { messageOf, Refusal } from "../../system/errors.ts";
import { onTermination } from "../../system/processes/termination.ts";
import { CONTRACT_FLAG, type Command, defineCommand } from "../command.ts";
import { printJson } from "../output.ts";
import { pageWriter } from "../pages.ts";

const StopEvent = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ cwd: v.optional(v.string()), last_assistant_message: v.nullish(v.string(), "") }),
);

async function answer(named: string | undefined): Promise<object | undefined> {
  const event = v.safeParse(StopEvent, await text(process.stdin));
  if (!event.success) throw new Refusal("Standard input is not the JSON of a Stop event.");
  const file = findContract(event.output.cwd ?? process.cwd(), named);
  if (!file) return undefined;
  const [contract, controller] = [readContract(file), new AbortController()];
  onTermination((signal) => controller.abort(new Halt("stopped", `The hook received ${signal}.`)));
  const result = await answerStop(contract, event.output.last_assistant_message, pageWriter(contract), controller);
  if ("hold" in result) return { decision: "block", reason: result.hold };
  return result.release && { systemMessage: `Proofloop ended ${result.release.reason}: ${result.release.detail}` };
}

export const command: Command = defineCommand({
  flags: { contract: CONTRACT_FLAG },
  examples: ["proofloop hook"],
  loop: "own",
  async run({ flags }) {
    if (process.stdin.isTTY)
      throw new Refusal("An agent calls this, as its Stop hook.", "Set it up with `proofloop integrate claude-code`.");
    // A maker or checker inside a run fires the project's hooks too.
    if (process.env.PROOFLOOP_ROLE) return 0;
    // To an agent, exit code 2 means "keep going", so a refusal would hold it for ever.
    const result = await answer(flags.contract).catch((error: unknown) => ({
      systemMessage: `Proofloop could not judge this work, so it is not proven: ${messageOf(error)}`,
    }));
    return result && printJson(result);
  },
});
