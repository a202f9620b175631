import type { Contract } from "../../contract/schema.ts";
import { type Survey, surveyProject } from "../../discover/survey/survey.ts";
import { provided } from "../../host/registry.ts";
import { preflight } from "../../loop/preflight.ts";
import { Refusal } from "../../system/errors.ts";
import { type Paths, pathsOfContract } from "../../system/loop-paths.ts";
import { isRunning } from "../../workspace/run-lock.ts";
import { stopRequest } from "../../workspace/stop-request.ts";
import { inspectAgents, inspectBudget } from "./agents.ts";
import { checksIn, exerciseCheck, inspectCheck, inspectCriteria } from "./checks.ts";
import { inspectContainment } from "./containment.ts";
import { tryEndpoints } from "./endpoints.ts";
import { about, type Item } from "./item.ts";
import { exerciseMeasures } from "./measures.ts";
import { openRehearsal, type Rehearsal } from "./rehearsal.ts";

export const isFailure = ({ status }: Item): boolean => status === "fail";

/** None of these is certain to stop a run. One that matters shows in the checks. */
function readiness({ readiness: shortfalls, unreadable }: Survey): Item[] {
  const { ok, warn } = about("readiness");
  const items = [
    ...shortfalls.map(({ evidence, fix }) => warn(evidence, fix)),
    ...unreadable.map(({ file, problem }) => warn(`Could not read ${file}: ${problem}`)),
  ];
  return items.length > 0 ? items : [ok("Nothing was found wanting in dependencies, env keys, runtimes or git")];
}

/** Whatever else `run` would refuse. */
async function refusals(contract: Contract): Promise<Item[]> {
  try {
    await preflight(contract);
    return [];
  } catch (error) {
    if (error instanceof Refusal) return [about("readiness").fail(error.message)];
    throw error;
  }
}

/** All of the checklist that starts neither a check nor an agent. */
async function inspectSurroundings(contract: Contract, paths: Paths, survey: Survey): Promise<Item[]> {
  const adapters = (await provided("agents")).map(({ member }) => member);
  return [
    ...(await inspectCriteria(contract)),
    ...(await inspectAgents(contract)),
    ...inspectBudget(contract, adapters),
    ...(await inspectContainment(contract, paths, survey, adapters)),
    ...readiness(survey),
  ];
}

/** What stands in a new contract's way, as far as that shows without running anything. */
export async function obstacles(contract: Contract, survey: Survey): Promise<Item[]> {
  const paths = pathsOfContract(contract);
  const checks = await Promise.all(checksIn(contract).map(({ command }) => inspectCheck(command, contract)));
  const items = [...checks.flat(), ...(await inspectSurroundings(contract, paths, survey))];
  return items.filter((item) => isFailure(item) || (item.topic === "readiness" && item.status === "warn"));
}

/** Each check's faults, and then what its runs show if it has none. A folder that cannot be made ends the runs. */
async function* tryChecks(contract: Contract, paths: Paths, signal: AbortSignal): AsyncGenerator<Item> {
  const hindrance = (stopRequest(paths) && "stopped") || (isRunning(paths) && "running");
  if (hindrance) yield about("check").warn(`The checks were not run, because the loop is ${hindrance}`);
  using held = new DisposableStack();
  let rehearsal: Rehearsal | undefined;
  let runsChecks = !hindrance;
  for (const check of checksIn(contract)) {
    const faults = await inspectCheck(check.command, contract);
    yield* faults;
    if (!runsChecks || faults.some(isFailure)) continue;
    try {
      rehearsal ??= held.use(await openRehearsal(contract, paths, signal));
      yield* await exerciseCheck(check, contract, rehearsal, signal);
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof Refusal)) throw error;
      runsChecks = false;
      yield about("workspace").fail(error.message);
    }
  }
  if (runsChecks) yield* await exerciseMeasures(contract, signal);
}

/** The hardening checklist, item by item as each is settled. It runs the checks and tries the model servers, but gives no agent any work. */
export async function* checklist(contract: Contract, signal: AbortSignal): AsyncGenerator<Item> {
  const paths = pathsOfContract(contract);
  const survey = await surveyProject(paths.project);
  const found: Item[] = [];
  for await (const item of tryChecks(contract, paths, signal)) {
    found.push(item);
    yield item;
  }
  const surroundings = await inspectSurroundings(contract, paths, survey);
  yield* surroundings.filter((item) => !found.some(({ detail }) => detail === item.detail));
  if (![...found, ...surroundings].some(isFailure)) yield* await refusals(contract);
  yield* tryEndpoints(contract, signal);
}
