import { basename, dirname } from "node:path";
import type { Contract } from "../contract/schema.ts";
import { Refusal } from "../system/errors.ts";
import { Git } from "../system/git.ts";
import { lastingCommand } from "../system/lasting-command.ts";
import { pathsOfContract } from "../system/loop-paths.ts";
import { oneOf } from "../system/suggest.ts";
import { counted, dollars } from "../system/text.ts";
import { branchOf, currentBranch } from "../workspace/branch.ts";
import { github, OCCASIONS } from "./units/github.ts";
import { cron, launchd, systemd, windows } from "./units/local.ts";
import type { Job, Unit } from "./units/unit.ts";

const LOCAL = new Map<string, (job: Job) => Unit>(Object.entries({ systemd, cron, launchd, windows }));
const DAY_MS = 86_400_000;

export interface ScheduleOptions {
  scheduler: string;
  everyMs?: number;
  on?: string;
  workflow?: string;
}

/** Each run may finish one campaign, so each may use a whole budget. Pure. */
function costOf({ budget }: Contract, runsADay: number | undefined): string {
  const times = runsADay ?? 1;
  const iterations = counted(times * budget.iterations, "iteration");
  const most =
    budget.usd === undefined
      ? `${iterations}, with no dollar cap (set budget.usd)`
      : `${dollars(times * budget.usd)} and ${iterations}, plus the last call's overshoot`;
  const span = runsADay ? `a day, in ${counted(runsADay, "run")}` : "for each event, and events have no daily limit";
  return `The most it could spend ${span}: ${most}.\nA run that finds every check green calls no agent.`;
}

/** The unit that runs this loop from a scheduler. Installs nothing. */
export function schedule(contract: Contract, options: ScheduleOptions): Unit & { cost: string } {
  const scheduler = oneOf(options.scheduler, [...LOCAL.keys(), "github"], "scheduler");
  const on = (options.on ?? "schedule").split(",").map((word) => oneOf(word, OCCASIONS, "occasion"));
  const timed = on.every((occasion) => occasion === "schedule");
  const local = LOCAL.get(scheduler);
  if (local && !timed)
    throw new Refusal(`${scheduler} knows only the time.`, "Use `proofloop schedule github` for other occasions.");
  const everyMs = options.everyMs ?? contract.trigger?.every ?? DAY_MS;
  if (everyMs < 60_000)
    throw new Refusal("A schedule repeats at most once a minute.", "Give a longer --every or trigger.every.");

  const { repository, prefix } = pathsOfContract(contract);
  const job: Job = {
    label: `proofloop-${contract.name.replace(/[^\w.-]/gu, (letter) => (letter.codePointAt(0) ?? 0).toString(16))}`,
    command: [
      ...lastingCommand(),
      "run",
      "--if-red",
      ...(repository ? ["--worktree"] : []),
      "--contract",
      contract.file,
    ],
    directory: dirname(contract.file),
    path: process.env.PATH ?? "",
    everyMs,
    cost: costOf(contract, timed ? Math.ceil(DAY_MS / everyMs) : undefined),
  };
  if (/\p{Cc}/u.test(job.command.join("") + job.path))
    throw new Refusal("A path holds a control character, which no unit can carry.", "Rename it.");
  if (local) return { ...local(job), cost: job.cost };

  const base = repository && currentBranch(new Git(repository.root));
  if (!base || base === branchOf(contract.name))
    throw new Refusal(
      "A workflow starts from a branch of yours.",
      "Check out the default branch of a git repository first.",
    );
  const contractPath = prefix + basename(contract.file);
  return { ...github(job, contract, { on, base, contractPath, workflow: options.workflow ?? "CI" }), cost: job.cost };
}
