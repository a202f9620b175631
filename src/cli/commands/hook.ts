import { text } from "node:stream/consumers";
import * as v from "valibot";
import { findContract } from "../../contract/find.ts";
import { readContract } from "../../contract/load.ts";
import type { Contract } from "../../contract/schema.ts";
import { Halt } from "../../loop/halt.ts";
import { answerStop, isOver } from "../../loop/interactive.ts";
import { messageOf, Refusal } from "../../system/errors.ts";
import { pathsOfContract } from "../../system/loop-paths.ts";
import { onTermination } from "../../system/processes/termination.ts";
import { Sessions } from "../../triggers/sessions/sessions.ts";
import { CONTRACT_FLAG, type Command, defineCommand } from "../command.ts";
import { printJson } from "../output.ts";
import { pageWriter } from "../pages.ts";

const StopEvent = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    cwd: v.optional(v.string()),
    session_id: v.nullish(v.string(), ""),
    transcript_path: v.nullish(v.string()),
    last_assistant_message: v.nullish(v.string(), ""),
    background_tasks: v.fallback(v.array(v.object({ status: v.optional(v.string(), "running") })), []),
  }),
);

const NOT_HELD = {
  bystander:
    "Proofloop does not judge this session, which has changed no file. To have it work on the goal, ask it to use Proofloop.",
  second:
    "Another session works on Proofloop's goal here. This one is not judged, and its changes count as that one's.",
};
const BUSY = "This work is not proven yet. Proofloop judges it once the agent stops with no background task running.";

async function judge(contract: Contract, reply: string): Promise<object> {
  const controller = new AbortController();
  onTermination((signal) => controller.abort(new Halt("stopped", `The hook received ${signal}.`)));
  const result = await answerStop(contract, reply, pageWriter(contract), controller);
  if ("hold" in result) return { decision: "block", reason: result.hold };
  return { systemMessage: `Proofloop ended ${result.release.reason}: ${result.release.detail}` };
}

async function answer(named: string | undefined): Promise<object | undefined> {
  const { success, output: event } = v.safeParse(StopEvent, await text(process.stdin));
  if (!success) throw new Refusal("Standard input is not the JSON of a Stop event.");
  const file = findContract(event.cwd ?? process.cwd(), named);
  const contract = file && readContract(file);
  if (!contract || isOver(contract)) return undefined;

  const sessions = new Sessions(pathsOfContract(contract));
  const session = { id: event.session_id, transcript: event.transcript_path ?? undefined };
  const standing = sessions.standingOf(session, contract.budget.iterationTime);
  if (standing === "bystander" && sessions.hasHeldWorker()) return undefined;
  if (standing !== "worker")
    return sessions.tellOnce(session, standing) ? { systemMessage: NOT_HELD[standing] } : undefined;

  sessions.setWorker(session, true);
  if (event.background_tasks.some(({ status }) => status === "running" || status === "pending"))
    return { systemMessage: BUSY };
  let result = {};
  try {
    result = await judge(contract, event.last_assistant_message);
    return result;
  } finally {
    sessions.setWorker(session, "decision" in result);
  }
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
