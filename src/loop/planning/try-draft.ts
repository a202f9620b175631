// Finds the check of each criterion in a draft: the one that its tests make fail in a new way.

import { gateOf } from "../../contract/checks.ts";
import { gateDefinition } from "../../contract/terms.ts";
import { namesOf } from "../../guard/compare.ts";
import { proofOf } from "../../ledger/criterion-state.ts";
import type { Part } from "../../ledger/events.ts";
import type { Trial } from "../../plan/planning/new-failure.ts";
import { failsAnew, hasRun, oldFailuresOf, testsToPass } from "../../plan/planning/new-failure.ts";
import type { CommandSpec } from "../../system/command.ts";
import { formatCommand } from "../../system/command.ts";
import { clip, listOf } from "../../system/text.ts";
import { campaignOf, doing, logName } from "../journal.ts";
import type { Prover } from "../proving/candidate.ts";
import { Candidate } from "../proving/candidate.ts";
import { noiseOf, readRecord } from "../proving/records.ts";

import type { Hider } from "./hidden.ts";
import { unrunHidden } from "./try-hidden.ts";
import { tryNumber } from "./try-number.ts";

const NAMES_KEPT = 20;

/** A command that may run a planner's tests, and how it does without them. */
interface Runner {
  command: CommandSpec;
  gate?: string;
  allowMasked?: boolean;
  before: Trial;
}

export interface Tried {
  /** Each with its check. */
  parts: Part[];
  /** The output of each one's check, by its id. */
  failures: Map<string, string>;
}

const on = (prover: Prover, tree: string): Candidate => new Candidate(prover, { ...campaignOf(prover.journal), tree });

/** Runs the command on `tree`, with the candidate's dependencies. */
async function runOn(
  candidate: Candidate,
  tree: string,
  { command, allowMasked }: Omit<Runner, "before">,
): Promise<Trial> {
  const { journal } = candidate;
  using noise = noiseOf(journal, command);
  await candidate.show(tree);
  return await candidate.run(command, logName(journal, "plan"), { noise, onMask: allowMasked ? "allow" : "refuse" });
}

/** The gates that run tests. If none is known to, all of them and the command that discovery finds in `tree`. */
async function runnersFor(prover: Prover, tree: string): Promise<Runner[]> {
  const [{ contract, journal, folder }, campaign] = [prover, campaignOf(prover.journal)];
  const gates = contract.gates.flatMap((written) => {
    const [{ check: command, allowMasked }, gate] = [gateOf(written), gateDefinition(written)];
    const proof = proofOf(campaign, gate);
    if (!proof) return [];
    const before: Trial = { ...proof, report: readRecord(journal.paths, proof.record) };
    return { command, gate, allowMasked, before, hasTests: proof.tests !== undefined };
  });
  if (gates.some(({ hasTests }) => hasTests)) return gates.filter(({ hasTests }) => hasTests);
  const { discover, runsTests } = await import("../../discover/discover.ts");
  await on(prover, tree).show();
  const command = (await discover(folder.directory)).checks.find(runsTests)?.command;
  if (!command || gates.some((gate) => formatCommand(gate.command) === command)) return gates;
  return [...gates, { command, before: await runOn(on(prover, tree), campaign.tree, { command }) }];
}

const lacking = ({ mustPass = [] }: Part, { report }: Trial): string[] =>
  mustPass.filter((name) => !namesOf(report, "failed").some((test) => test.includes(name)));

/** Whether this run shows what the criterion is to mend. Tests in a file that does not load yet have no names. */
const shows = (part: Part, { before }: Runner, after: Trial, text: string): boolean =>
  part.mustPass && lacking(part, after).length === 0
    ? true
    : failsAnew(before, after) && lacking(part, after).every((name) => text.includes(name));

function faultOf(part: Part, tried: [Runner, Trial][]): string {
  const [runner, after] = tried.find(([, trial]) => !hasRun(trial)) ?? tried[0] ?? [];
  if (!runner || !after)
    return "No command was found that runs the tests. Name the manifest and settings of a test runner in `files`.";
  const [command, names] = [`\`${formatCommand(runner.command)}\``, lacking(part, after)];
  const output = after.excerpt ? `\n${clip(after.excerpt, 3000)}` : "";
  if (!after.green && !hasRun(after))
    return `With the files of "${part.id}", ${command} does not get to run tests.${output}`;
  if (names.length > 0)
    return `\`mustPass\` of "${part.id}" names ${listOf(names)}, and no test of that name fails in ${command}.${output}`;
  return `The files of "${part.id}" do not make ${command} fail in a new way. Either their tests pass already, or it does not run them.`;
}

/** The draft with its checks, or what is wrong with it. The gates have been proven on the campaign's tree. */
export async function tryDraft(prover: Prover & Hider, draft: Part[]): Promise<Tried | string> {
  const { journal, branch } = prover;
  const result: Tried = { parts: [], failures: new Map() };
  const faults: string[] = [];
  let runners: Runner[] | undefined;
  for (const part of draft) {
    const { id, files, mustPass, source } = part;
    if (files.length === 0 && !mustPass) {
      const number = await tryNumber(on(prover, source.from), part);
      if (number && "fault" in number) faults.push(number.fault);
      else if (number) result.failures.set(id, number.shown);
      result.parts.push(part);
      continue;
    }
    using _step = doing(journal, `trying the tests of ${id}`);
    const failure = runners ? undefined : await on(prover, source.tree).install();
    if (failure)
      return `The plan's files cannot be set up: \`${failure.command}\` exited ${failure.exit}.\n${failure.excerpt}`;
    runners ??= await runnersFor(prover, source.tree);
    const tree = branch.trees.mix(source.from, source.tree, files);
    const texts = branch.trees.texts(tree, files);
    const text = [...texts.values()].join("\n");
    const tried: [Runner, Trial][] = [];
    for (const runner of runners) {
      const after = tree === source.from ? runner.before : await runOn(on(prover, source.tree), tree, runner);
      tried.push([runner, after]);
      if (after.report && shows(part, runner, after, text)) break;
    }
    const fitting = tried.filter(([runner, after]) => shows(part, runner, after, text));
    const [runner, after] = fitting.find(([, { report }]) => report) ?? fitting[0] ?? [];
    if (!runner || !after) {
      faults.push(faultOf(part, tried));
      continue;
    }
    const known = new Map([
      [tree, after],
      [source.from, runner.before],
    ]);
    const unrun = await unrunHidden(prover, part, runner.command, known);
    if (unrun) faults.push(unrun);
    const oldFailures = oldFailuresOf(runner.before, after);
    const names = [...new Set([...(mustPass ?? []), ...testsToPass(runner.before, after, texts).slice(0, NAMES_KEPT)])];
    const check = { command: formatCommand(runner.command), gate: runner.gate, oldFailures };
    result.parts.push({ ...part, check, mustPass: oldFailures ? names : mustPass });
    result.failures.set(id, after.excerpt ?? "");
  }
  return faults.length > 0 ? faults.join("\n") : result;
}
