// What a person does next, for every view alike.

import type { Ending, Reason, WorkspaceRecord } from "../ledger/events.ts";
import type { Campaign, State } from "../ledger/state.ts";
import { firstFew, shellWord } from "../system/text.ts";
import { acceptStep, answerStep, itemsOf } from "./items.ts";
import type { Liveness } from "./status.ts";
import { HEADLINES, shortHash, waitingWords } from "./words.ts";

export const SEE_REPORT = "See the evidence with `proofloop report`.";
export const GO_ON = "Go on with `proofloop run`.";
const RESUME = "Go on with `proofloop resume`, then `proofloop run`.";
const APPROVE = "Review the work, then `proofloop approve` and `proofloop run`.";
const ACCEPT_CONTRACT =
  "The contract was edited during the run. Read it, and if the change is yours, `proofloop run --accept-contract`.";
export const SEE_TO_THAT = "See to that, then `proofloop run`.";

function replyStep({ terms, histories }: Campaign): string | undefined {
  const [first, second] = terms.criteria.filter(({ id }) => histories.get(id)?.parked);
  if (!first || second) return first && "Reply with `proofloop answer`, which lists the questions.";
  return answerStep(first.id, histories.get(first.id)?.parked);
}

function reviewStep(
  { landed, merged, baseline }: Campaign,
  { branch, isolation }: WorkspaceRecord,
): string | undefined {
  if (!branch || !landed || merged === landed.commit) return undefined;
  const leave = isolation === "branch" ? `\`git switch ${shellWord(baseline.base ?? "BRANCH")}\` and ` : "";
  return `Review the work with \`git log -p ${shortHash(baseline.head)}..${branch}\`, then ${leave}\`proofloop merge\`.`;
}

/** The attempts that a person may take: those that changed judge files, or else the very last. */
function setAsideStep(state: State): string | undefined {
  const { campaign } = state;
  if (!campaign || campaign.met) return undefined;
  const proposed = itemsOf(state).flatMap(({ proposed }) => proposed?.iteration ?? []);
  const commands = proposed.map((iteration) => `\`proofloop accept ${iteration}\``);
  if (commands.length > 1)
    return `${commands.length} changes were set aside, and wait for your word: ${firstFew(commands, 5)}.`;
  const last = campaign.rejected.at(-1);
  const iteration =
    proposed[0] ?? (last?.iteration === campaign.iterations && last.to !== last.from ? last.iteration : undefined);
  return iteration === undefined ? undefined : `An attempt was set aside: ${acceptStep(iteration)}`;
}

/** What a person does next. */
export function nextStep({ reason, awaits, merged }: Ending, state: State): string {
  const { campaign, workspace, contractEdited } = state;
  const review = !merged && campaign && workspace && reviewStep(campaign, workspace);
  const reply = campaign && replyStep(campaign);
  const steps: Record<Reason, string> = {
    "goal-met": review || SEE_REPORT,
    "nothing-to-do": SEE_REPORT,
    budget: "Raise `budget` in the contract and `proofloop run`, or start again with `proofloop run --fresh`.",
    stalled: `${SEE_REPORT} Give a hint with \`proofloop steer "your words"\`, then \`proofloop run\`.`,
    "needs-human": reply || (awaits === "approve" ? APPROVE : SEE_TO_THAT),
    stopped: awaits === "resume" ? RESUME : GO_ON,
  };
  return [
    steps[reason],
    reply && reason !== "needs-human" && `A question is open too. ${reply}`,
    review &&
      !campaign?.met &&
      workspace?.isolation === "worktree" &&
      "`proofloop merge` takes what has landed so far.",
    setAsideStep(state),
    contractEdited && !campaign?.met && ACCEPT_CONTRACT,
  ]
    .filter(Boolean)
    .join("\n");
}

/** How things stand, in a sentence, and what comes next. */
export function outlook(state: State, { running, stopRequest }: Liveness): [now: string, next: string] {
  const { ending, campaign, run, waiting, refusal } = state;
  if (running && run?.suspended)
    return ["Suspended, with its agents.", "Go on with `fg` in the terminal where it was started."];
  if (running)
    return [
      stopRequest ? "Stopping." : waiting ? `Waiting ${waitingWords(waiting, Date.now())}.` : "Running.",
      "Follow it with `proofloop status --watch`, or end it with `proofloop stop`.",
    ];
  if (stopRequest) return [`stopped: ${HEADLINES.stopped}\n${stopRequest}`, RESUME];
  if (ending)
    return [
      `${ending.reason}: ${HEADLINES[ending.reason]}\n${ending.detail}`,
      ending.reason === "stopped" ? GO_ON : nextStep(ending, state),
    ];
  if (refusal) return [`The last run was refused. ${refusal}`, SEE_TO_THAT];
  if (!run && campaign?.open)
    return ["An interactive agent has the open iteration.", "Let it finish, or take over with `proofloop run`."];
  if (run) return ["The last run died before it could end.", "`proofloop run` carries on from there."];
  return [campaign ? "No run is under way." : "No campaign has started.", "Start with `proofloop run`."];
}

/** The lines that close an account of a run. */
export const closingLines = (next: string, hasEvidence: boolean): string[] => [
  ...(hasEvidence && !next.includes(SEE_REPORT) ? [SEE_REPORT] : []),
  `Next: ${next}`,
];
