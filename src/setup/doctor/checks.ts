import { dirname } from "node:path";
import { fromProject } from "../../agents/launch.ts";
import { gateOf, isFlagged } from "../../contract/checks.ts";
import type { Contract } from "../../contract/schema.ts";
import type { ProofResult } from "../../ledger/events.ts";
import { analyseMasks } from "../../prove/masks/analyse.ts";
import { PROVE_EXIT } from "../../prove/prove.ts";
import { runnerNotice } from "../../prove/unread-runner.ts";
import { argvOf, type CommandSpec, formatCommand, stepsOf } from "../../system/command.ts";
import { formatDuration } from "../../system/duration.ts";
import { isPath, which } from "../../system/processes/which.ts";
import { oneLine } from "../../system/text.ts";
import { about, type Item } from "./item.ts";
import type { Rehearsal } from "./rehearsal.ts";

const { ok, warn, fail } = about("check");
const RUNS = 3;
const INSTALL = "Install what it needs, or correct the command in the contract.";

const quoted = (command: CommandSpec): string => `\`${oneLine(formatCommand(command))}\``;

export const checksIn = ({ criteria, gates }: Contract): { command: CommandSpec; isGate: boolean }[] => [
  ...criteria.flatMap(({ check }) => (check ? [{ command: check, isGate: false }] : [])),
  ...gates.map((gate) => ({ command: gateOf(gate).check, isGate: true })),
];

/** What can be said against a check without running it. */
export async function inspectCheck(command: CommandSpec, contract: Contract): Promise<Item[]> {
  const [cwd, name] = [dirname(contract.file), quoted(command)];
  const program = (await stepsOf(command))[0]?.[0] ?? "";
  const mayBeMade = isPath(program) && contract.workspace.setup !== undefined;
  if (!mayBeMade && !which(program, cwd))
    return [fail(`${name} cannot be run: ${program} is missing or not executable`, INSTALL)];
  const { masks, unseen } = await analyseMasks(command, cwd);
  const allowed = isFlagged(contract, command, "allowMasked");
  return [
    ...masks.map(({ file, line, message, repair }) => {
      const place = file ? `${file}${line ? `:${line}` : ""}: ` : "";
      return (allowed ? warn : fail)(`${name} is masked: ${place}${message}`, repair);
    }),
    ...unseen.slice(0, 3).map((part) => warn(`${name} could not be followed all the way: ${part}`)),
  ];
}

/** What the runs of one check say of it. Pure. */
function agreement(name: string, runs: ProofResult[], isGate: boolean): Item {
  const said = (run: ProofResult): string => oneLine(run.excerpt ?? "", 300);
  const blocked = runs.find((run) => run.blocked)?.blocked;
  if (blocked) return warn(`${name} is red, and the sandbox may be why`, blocked);
  const broken = runs.find(cannotJudge);
  if (broken?.problem === "missing") return fail(`${name} cannot be run: ${said(broken)}`, INSTALL);
  if (broken?.problem === "timeout")
    return fail(`${name} did not end in time`, "Make it end, or raise budget.checkTime.");
  if (broken) return fail(`${name} exited ${broken.exit}, and gave no result to go by: ${said(broken)}`);
  const red = runs.filter(({ green }) => !green);
  const each = `${runs.length} runs of about ${formatDuration(Math.max(...runs.map((run) => run.durationMs)))}`;
  if (red.length === 0) return ok(`${name} is unmasked, and green in ${each}`);
  if (red.length < runs.length)
    return fail(
      `${name} is flaky: ${red.length} of ${runs.length} runs were red`,
      "Mend the test that comes and goes.",
    );
  if (!isGate) return ok(`${name} is unmasked, and red in ${each}: there is work to do`);
  return red.every(({ tests }) => tests)
    ? ok(`The gate ${name} is red, and may not gain a failing test`)
    : warn(`The gate ${name} is red and its tests cannot be read, so it guards nothing until it has been green`);
}

const cannotJudge = ({ problem, exit }: ProofResult): boolean =>
  problem === "missing" || problem === "timeout" || exit === PROVE_EXIT.stopped || exit === PROVE_EXIT.unbelievable;

/** Runs a check a few times, to see whether it agrees with itself. */
export async function exerciseCheck(
  { command, isGate }: ReturnType<typeof checksIn>[number],
  contract: Contract,
  rehearsal: Rehearsal,
  signal: AbortSignal,
): Promise<Item[]> {
  await rehearsal.reset();
  const runs: ProofResult[] = [];
  while (runs.length < RUNS && !runs.some(cannotJudge)) {
    runs.push(await rehearsal.run(command));
    signal.throwIfAborted();
  }
  const { setup } = contract.workspace;
  if (setup && rehearsal.inProject && runs.some(({ problem }) => problem === "missing"))
    return [warn(`${quoted(command)} cannot be tried before the set-up has run here`, formatCommand(setup))];
  const [item, last] = [agreement(quoted(command), runs, isGate), runs.at(-1)];
  if (item.status === "fail" || !last || last.tests) return [item];
  const directory = dirname(contract.file);
  const { starts } = await analyseMasks(command, directory);
  const notice = runnerNotice(contract, command, { starts, directory }, last);
  return notice ? [item, warn(notice.text, notice.next)] : [item];
}

/** Holdouts are looked for and not run, since their output must not be seen. */
export async function inspectCriteria(contract: Contract): Promise<Item[]> {
  const items: Item[] = [];
  for (const { id, check, measure, holdout } of contract.criteria) {
    if (contract.toPlan?.includes(id))
      items.push(ok("The goal has no criteria, so a planner writes them and their tests"));
    else if (!check && !measure) items.push(warn(`"${id}" has no check, so the checker's verdict is the only one`));
    const [program] = holdout ? fromProject(await argvOf(holdout), contract) : [];
    if (program && !which(program, dirname(contract.file)))
      items.push(fail(`The holdout of "${id}" cannot be run: ${program} is missing or not executable`, INSTALL));
  }
  return items;
}
