import type { Contract } from "../../contract/schema.ts";
import { planRun } from "../../loop/in-copy/dry-run.ts";
import { Refusal } from "../../system/errors.ts";
import { planText } from "../../views/dry-run.ts";
import { SEE_TO_THAT } from "../../views/next-steps.ts";
import { CONTRACT_FLAG, type Command, defineCommand } from "../command.ts";
import { ANSWER_FLAGS } from "../contract-flags.ts";
import { type DriveOptions, drive } from "../drive.ts";
import { driveInCopy } from "../in-copy.ts";
import { loopToRun } from "../loop-to-run.ts";
import { report } from "../output.ts";
import { countFlag } from "../values.ts";

async function driveTrial(contract: Contract, options: DriveOptions, json: boolean | undefined): Promise<number> {
  const [{ runTrial, trialOf }, { describeTrialEvent }] = await Promise.all([
    import("../../loop/trial.ts"),
    import("../../views/setup.ts"),
  ]);
  const runner: DriveOptions["runner"] = (trial, given) => runTrial(trial, contract.name, given);
  return drive(trialOf(contract), { ...options, runner, describe: describeTrialEvent }, json);
}

/** Has every refusal end in a command, also one that comes from code that other commands share. */
async function namingNext<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Refusal && !/`proofloop\s(?!agents)/.test(error.message))
      error.message += `\nNext: ${SEE_TO_THAT}`;
    throw error;
  }
}

export const command: Command = defineCommand({
  flags: {
    contract: CONTRACT_FLAG,
    ...ANSWER_FLAGS,
    trial: { type: Boolean, description: "Try one iteration on a tight budget, and land nothing" },
    dryRun: { type: Boolean, description: "Show the plan and the exact prompts, and call no agent" },
    fresh: { type: Boolean, description: "Start a new campaign, with a new baseline and a full budget" },
    committed: { type: Boolean, description: "Start from the last commit, without your uncommitted work" },
    worktree: { type: Boolean, description: "Give the maker a folder of its own, whatever the contract says" },
    parallel: {
      type: String,
      placeholder: "<n>",
      description: "Let this many makers work at once, each in its own folder",
    },
    ifRed: { type: Boolean, description: "Call no agent if every check is green" },
    acceptContract: { type: Boolean, description: "Accept a contract that changed while a maker was at work" },
    json: { type: Boolean, description: "Print one ledger event a line; the last has the reason" },
  },
  examples: [
    "proofloop run",
    'proofloop run --goal "Add discount codes"',
    "proofloop run --spec SPEC.md",
    'proofloop run --goal "Make the tests pass" --check "npm test"',
    "proofloop run --trial",
    "proofloop run --dry-run",
    "proofloop run --contract nightly.md --json",
  ],
  operatorOnly: true,
  loop: "own",
  async run({ flags }) {
    const { trial, dryRun, json, parallel, worktree, fresh, committed, ifRed, acceptContract } = flags;
    if (trial && (dryRun || ifRed))
      throw new Refusal("--trial calls an agent, so it goes with neither --dry-run nor --if-red.", "Give one of them.");

    const isolation = worktree ? "worktree" : undefined;
    const makers = countFlag("--parallel", parallel);
    return namingNext(async () => {
      const { contract, named } = await loopToRun(flags, !dryRun);
      const settings: DriveOptions = { fresh, committed, ifRed, acceptContract, named, isolation, parallel: makers };
      if (!dryRun) return (trial ? driveTrial : drive)(contract, settings, json);
      const plan = await driveInCopy({ json }, (inCopy) => planRun(contract, settings, inCopy));
      return report(json, plan, planText(plan));
    });
  },
});
