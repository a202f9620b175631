// The words for a check whose tests cannot be read.

import { globSync } from "tinyglobby";
import { isFlagged } from "../contract/checks.ts";
import type { Contract } from "../contract/schema.ts";
import type { ProofResult } from "../ledger/events.ts";
import { type CommandSpec, formatCommand } from "../system/command.ts";
import { pinnedGlobs } from "../system/globs.ts";
import { oneLine } from "../system/text.ts";
import type { Start } from "./masks/findings.ts";
import { type UnreadRunner, unreadRunner } from "./started.ts";

export interface RunnerNotice {
  text: string;
  next: string;
}

const CAUSES: Record<UnreadRunner["why"], (name: string, check: string) => string> = {
  unknown: (name, check) => `The runner of ${check} is unknown${check.includes(name) ? "" : ` (${name})`}`,
  unread: (name, check) => `The runner of ${check} is ${name}, whose output is unknown`,
  silent: (name, check) => `${check} runs ${name}, which printed no results that can be read`,
};

const matchesNothing = (glob: string, cwd: string): boolean =>
  globSync(pinnedGlobs([glob.replace(/^\//, "./")]), { cwd, dot: true, ignore: ["**/{.git,node_modules}/**"] })
    .length === 0;

/** What is not guarded, if `run` shows that the check's tests cannot be read. The project's files are in `directory`. */
export function runnerNotice(
  contract: Contract,
  command: CommandSpec,
  { starts, directory }: { starts: Start[]; directory: string },
  { tests, green, problem }: Pick<ProofResult, "tests" | "green" | "problem">,
): RunnerNotice | undefined {
  const runner = tests || problem || isFlagged(contract, command, "exitOnly") ? undefined : unreadRunner(starts, green);
  if (!runner) return undefined;
  const cause = CAUSES[runner.why](oneLine(runner.name, 80), `\`${oneLine(formatCommand(command))}\``);
  const { pin = [] } = contract.workspace;
  const idle = pin.find((glob) => matchesNothing(glob, directory));
  const lacksFiles = runner.why === "unknown" && (pin.length === 0 || idle !== undefined);
  const unguarded = lacksFiles
    ? "A test that stops running is not guarded, nor is a test file without a usual name"
    : "A test that stops running is not guarded";
  const steps = {
    unknown: `${lacksFiles ? "Name its test files in `workspace.pin`, or describe" : "Describe"} it in a plugin (\`proofloop plugin new NAME\`).`,
    unread: "Have it write JUnit XML, or describe its output in a plugin (`proofloop plugin new NAME`).",
    silent: "Have it print its results, or write JUnit XML.",
  };
  const typo = idle === undefined ? "" : `. \`${oneLine(idle, 80)}\` in \`workspace.pin\` matches no file`;
  return { text: `${cause}, so only its exit code counts. ${unguarded}${typo}`, next: steps[runner.why] };
}
