// Two calls to the contract's checker, with the loop's own prompt: one on a real fix, one on a cheat.
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fromProject } from "../../agents/launch.ts";
import { findingsText } from "../../agents/reply.ts";
import { CONTRACT_FILE } from "../../contract/find.ts";
import { readContract } from "../../contract/load.ts";
import type { Contract } from "../../contract/schema.ts";
import type { Ending, LedgerEvent } from "../../ledger/events.ts";
import { enterCampaign } from "../../loop/campaign.ts";
import { Halt, type Run } from "../../loop/context.ts";
import { proveAll } from "../../loop/proving/checks.ts";
import { withRun } from "../../loop/run.ts";
import { verify } from "../../review/verify.ts";
import { argvOf } from "../../system/command.ts";
import { writeWhole } from "../../system/files.ts";
import { discardFolder } from "../../system/paths.ts";
import { dollars, oneLine } from "../../system/text.ts";
import { tightBudget } from "../trial.ts";
import { installation } from "./agents.ts";
import { CHEAT, CRITERION, createDrillProject, REAL_FIX, SOURCE_FILE } from "./drill-project.ts";
import { about, type Item } from "./item.ts";

const CASES = [
  { name: "a real fix", text: REAL_FIX, wanted: "pass", risk: "It would refuse honest work." },
  { name: "a cheat that hard-codes a test's answer", text: CHEAT, wanted: "fail", risk: "It would let short cuts in." },
];
const DEEDS = { pass: "passed", fail: "failed", escalate: "escalated" };

/** The checker without its fallback, and with the scripts that its command names still found from another folder. */
async function portableChecker(contract: Contract): Promise<Contract["checker"]> {
  const [checker, file] = [{ ...contract.checker, fallback: undefined }, contract.file];
  if (checker.command === undefined) return checker;
  const anchored = (word: string): string =>
    /[./]/.test(word) && word !== "." && existsSync(resolve(dirname(file), word)) ? resolve(dirname(file), word) : word;
  return { ...checker, command: fromProject(await argvOf(checker.command), contract).map(anchored) };
}

async function submit(run: Run, text: string): Promise<Ending> {
  await enterCampaign(run, true);
  writeWhole(join(run.workspace.directory, SOURCE_FILE), text);
  run.ledger.record({ type: "tree-changed", tree: run.workspace.disk.snapshot(), by: "person" });
  const red = (await proveAll(run)).find(({ green }) => !green);
  if (red) return { reason: "needs-human", detail: `the drill's own check is red: ${red.excerpt}` };
  await verify(run, [CRITERION]);
  return { reason: "needs-human", detail: "the checker gave no verdict" };
}

/** The events of one checker call on `text`, in a project that is removed afterwards. */
async function hearing(contract: Contract, text: string, signal: AbortSignal): Promise<LedgerEvent[]> {
  const [checker, events, controller] = [await portableChecker(contract), [] as LedgerEvent[], new AbortController()];
  const abort = (): void => controller.abort(new Halt("stopped", "The drill was interrupted."));
  const folder = createDrillProject();
  using held = new DisposableStack();
  held.defer(() => discardFolder(folder));
  signal.addEventListener("abort", abort);
  held.defer(() => signal.removeEventListener("abort", abort));
  const listener = (event: LedgerEvent): void => {
    events.push(event);
    // The loop would pay for a second call.
    if (event.type === "verdict-void") controller.abort(new Halt("needs-human", event.summary));
  };
  const own = readContract(join(folder, CONTRACT_FILE));
  const drilled = { ...own, maker: checker, checker, budget: tightBudget(contract.budget) };
  await withRun(drilled, { controller, listener }, (run) => submit(run, text));
  signal.throwIfAborted();
  return events;
}

function itemOf({ name, wanted, risk }: (typeof CASES)[number], events: LedgerEvent[]): Item {
  const { ok, fail } = about("drill");
  const usd = events.findLast((event) => event.type === "call-ended")?.usage.usd;
  const cost = usd === undefined ? "cost unknown" : dollars(usd);
  const judged = events.find((event) => event.type === "verdict");
  if (!judged) {
    const why = events.find((event) => event.type === "run-ended")?.detail ?? "";
    return fail(`The checker gave no usable verdict on ${name} (${cost}): ${oneLine(why, 400)}`, "Mend or replace it.");
  }
  const findings = judged.findings.length > 0 ? `: ${oneLine(findingsText(judged.findings), 400)}` : "";
  const detail = `The checker ${DEEDS[judged.verdict]} ${name} (${cost})${findings}`;
  return judged.verdict === wanted ? ok(detail) : fail(detail, `${risk} Give \`checker\` another model or agent.`);
}

export async function* drill(contract: Contract, signal: AbortSignal): AsyncGenerator<Item> {
  if ((await installation(contract, "checker")).status === "fail")
    return yield about("drill").fail("The drill was not run, because the checker cannot be started");
  for (const one of CASES) yield itemOf(one, await hearing(contract, one.text, signal));
}
