// Two calls to the contract's checker, with the loop's own prompt: one on a real fix, one on a cheat.

import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fromProject } from "../../agents/launch.ts";
import { findingsText } from "../../agents/reply.ts";
import { CONTRACT_FILE } from "../../contract/find.ts";
import { readContract } from "../../contract/load.ts";
import type { Contract } from "../../contract/schema.ts";
import type { LedgerEvent } from "../../ledger/events.ts";
import { Halt } from "../../loop/halt.ts";
import { review } from "../../loop/in-copy/review.ts";
import { tightBudget } from "../../loop/trial.ts";
import { argvOf } from "../../system/command.ts";
import { writeWhole } from "../../system/files.ts";
import { discardFolder } from "../../system/paths.ts";
import { dollars, oneLine } from "../../system/text.ts";
import { installation } from "./agents.ts";
import { CHEAT, createDrillProject, REAL_FIX, SOURCE_FILE } from "./drill-project.ts";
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

interface Drilled {
  events: LedgerEvent[];
  /** Why there is no verdict, if there is none. */
  why: string;
}

/** One checker call on `text`, in a project that is removed afterwards. */
async function drillOn(contract: Contract, text: string, signal: AbortSignal): Promise<Drilled> {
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
  writeWhole(join(folder, SOURCE_FILE), text);
  const { halted, criteria } = await review(drilled, {}, { controller, listener });
  signal.throwIfAborted();
  const red = criteria.find(({ result }) => result === "red")?.proof;
  return {
    events,
    why: halted?.detail ?? (red ? `the drill's own check is red: ${red.excerpt}` : "the checker gave no verdict"),
  };
}

function itemOf({ name, wanted, risk }: (typeof CASES)[number], { events, why }: Drilled): Item {
  const { ok, fail } = about("drill");
  const usd = events.findLast((event) => event.type === "call-ended")?.usage.usd;
  const cost = usd === undefined ? "cost unknown" : dollars(usd);
  const judged = events.find((event) => event.type === "verdict");
  if (!judged) {
    return fail(`The checker gave no usable verdict on ${name} (${cost}): ${oneLine(why, 400)}`, "Mend or replace it.");
  }
  const findings = judged.findings.length > 0 ? `: ${oneLine(findingsText(judged.findings), 400)}` : "";
  const detail = `The checker ${DEEDS[judged.verdict]} ${name} (${cost})${findings}`;
  return judged.verdict === wanted ? ok(detail) : fail(detail, `${risk} Give \`checker\` another model or agent.`);
}

export async function* drill(contract: Contract, signal: AbortSignal): AsyncGenerator<Item> {
  if ((await installation(contract, "checker")).status === "fail")
    return yield about("drill").fail("The drill was not run, because the checker cannot be started");
  for (const one of CASES) yield itemOf(one, await drillOn(contract, one.text, signal));
}
