// Runs the best of the discovered checks in a scratch copy, until one of them really runs.
import { join } from "node:path";
import { CONTRACT_FILE } from "../contract/find.ts";
import { parseContract } from "../contract/parse.ts";
import { runsTests } from "../discover/discover.ts";
import { EXIT_CODES } from "../loop/stop.ts";
import { Refusal } from "../system/errors.ts";
import { forgetHookEnvironment } from "../system/git.ts";
import { pathsOfContract } from "../system/loop-paths.ts";
import { onTermination } from "../system/processes/termination.ts";
import { redactorFor } from "../system/secrets.ts";
import { openScratchCopy } from "./doctor/rehearsal.ts";
import type { ProjectFacts } from "./propose.ts";
import { afterTrials, reallyRuns, type Trial, trialOf, trialText } from "./trial.ts";

const MOST_TRIED = 3;

/** The copy and its sandbox are made from a contract, and these are the defaults that a new one has. */
const STAND_IN = `---
version: 1
criteria: [{ id: goal, claim: A check runs., check: "false" }]
maker: { agent: command, command: "false" }
budget: { iterations: 1, checkTime: 2m }
---
Try the checks.
`;

export const worthTrying = ({ checks }: ProjectFacts): string[] =>
  checks
    .filter(runsTests)
    .slice(0, MOST_TRIED)
    .map(({ command }) => command);

export interface TriedFacts extends ProjectFacts {
  trials?: Trial[];
}

/** The facts, with the checks in the order that the trials call for. `tell` is told how each went. */
export async function tryChecks(facts: ProjectFacts, tell: (line: string) => void): Promise<TriedFacts> {
  const [commands, trials] = [worthTrying(facts), [] as Trial[]];
  if (commands.length === 0) {
    tell("No command that runs tests was found, so there is nothing to try.");
    return { ...facts, trials };
  }
  forgetHookEnvironment();
  const contract = parseContract(STAND_IN, join(facts.root, CONTRACT_FILE), CONTRACT_FILE);
  const [controller, redact] = [new AbortController(), redactorFor(facts.root)];
  using held = new DisposableStack();
  held.defer(
    onTermination((name) =>
      controller.abort(new Refusal(`Ended by ${name}. Nothing was written.`, "", EXIT_CODES.stopped)),
    ),
  );
  tell("Trying the best checks in a scratch copy, for up to two minutes each.");
  const copy = held.use(await openScratchCopy(contract, pathsOfContract(contract), controller.signal));
  for (const command of commands) {
    await copy.reset();
    const result = await copy.run(command);
    controller.signal.throwIfAborted();
    const trial = trialOf({ ...result, excerpt: result.excerpt && redact(result.excerpt) });
    trials.push(trial);
    tell(trialText(trial));
    if (reallyRuns(trial)) break;
  }
  return { ...facts, checks: afterTrials(facts.checks, trials), trials };
}
