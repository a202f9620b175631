// One call of the planner, and the files that are taken from it.

import { join, posix } from "node:path";
import type { Call } from "../../agents/process.ts";
import { readContext } from "../../agents/prompts/parts.ts";
import type { PlannerBrief } from "../../agents/prompts/planner.ts";
import { plannerPrompt } from "../../agents/prompts/planner.ts";
import { readQuestion } from "../../agents/reply.ts";
import { PLAN_SCHEMA } from "../../agents/reply-schemas.ts";
import type { DiscoveredMeasure } from "../../discover/measures.ts";
import type { Layout } from "../../guard/edits.ts";
import { judgeEdits, kindIn, withJudgeFilesFrom } from "../../guard/edits.ts";
import { scopeViolations } from "../../guard/scope.ts";
import { violationsText } from "../../guard/violation-text.ts";
import type { Part, Question } from "../../ledger/events.ts";
import type { Proposal } from "../../plan/planning/reply.ts";
import { readPlanReply } from "../../plan/planning/reply.ts";
import { faultOf } from "../../review/believe.ts";
import { lstatOf } from "../../system/files.ts";
import { byteSize, listOf, oneLine } from "../../system/text.ts";
import type { Copy } from "../../workspace/copies/copy.ts";
import { isDependencyFile } from "../../workspace/installers/installs.ts";
import { blobsIn } from "../../workspace/trees/blobs.ts";
import type { Caller } from "../calls/caller.ts";
import { campaignOf } from "../journal.ts";
import { noteSecrets, secretsGained } from "../making/secrets.ts";
import type { Keeper } from "../proving/candidate.ts";
import { requireSetUp } from "../proving/candidate.ts";
import { loadHidden, placeHidden, storeHidden } from "./hidden-files.ts";

const HIDDEN_LIMIT = 2_000_000;

export interface Planner extends Keeper {
  caller: Caller;
  scratch: Copy;
  /** Which files judge the work. */
  layout: Layout;
}

export type Drafted =
  | { kind: "draft"; parts: Part[]; leftOut: string[] }
  | { kind: "question"; question: Question }
  | { kind: "fault"; summary: string };

const fault = (summary: string): Drafted => ({ kind: "fault", summary });

/** A file that every test may need, such as a manifest. It enters the tree with whichever criterion comes first. */
function isSetUp(layout: Layout, path: string): boolean {
  const kind = kindIn(layout, path);
  return (
    kind === "manifest" ||
    (kind === "config" && !layout.scripts.has(path)) ||
    isDependencyFile(path) ||
    posix.basename(path) === ".gitignore"
  );
}

/** Why a named file cannot be taken, if it cannot. `known` are those that git has or would take. */
function flawOf(root: string, path: string, known: Set<string>, isHidden: boolean): string | undefined {
  const stats = lstatOf(join(root, path));
  if (!stats) return known.has(path) && !isHidden ? undefined : "does not exist";
  if (!stats.isFile()) return "is a folder or a link. Name each file";
  return known.has(path) ? undefined : "git ignores, so that no commit would hold it";
}

/** The criteria with only the files that a planner may write, and each hidden test under the last criterion that names it. Pure. */
function withJudgeFiles(proposals: Proposal[], layout: Layout, canHide: boolean): Proposal[] {
  const isTestFile = (path: string): boolean =>
    !isSetUp(layout, path) && ["test", "fixture"].includes(kindIn(layout, path) ?? "");
  const visible = proposals.map(({ files, hidden }) => [
    ...files,
    ...hidden.filter((path) => !canHide || isSetUp(layout, path)),
  ]);
  const setUp = visible.flat().filter((path) => isSetUp(layout, path));
  return proposals.map((proposal, index) => {
    const own = (visible[index] ?? []).filter((path) => kindIn(layout, path) && !setUp.includes(path));
    const elsewhere = [...visible.flat(), ...proposals.slice(index + 1).flatMap(({ hidden }) => hidden)];
    return {
      ...proposal,
      files: own.length > 0 || proposal.mustPass ? [...new Set([...own, ...setUp])] : [],
      hidden: proposal.hidden.filter((path) => isTestFile(path) && !elsewhere.includes(path)),
    };
  });
}

/** The campaign's tree with the planner's `files`. Of source with tests inside, only the tests are taken. */
function treeWith({ branch: { trees }, journal, scratch, layout }: Planner, files: string[]): string {
  const { tree } = campaignOf(journal);
  const written = trees.mix(tree, scratch.disk.include(files), files);
  const inline = files.filter((path) => kindIn(layout, path) === "inline");
  const edits = judgeEdits(trees, tree, written, layout).filter(({ path }) => inline.includes(path));
  return withJudgeFilesFrom(trees, trees.mix(written, tree, inline), written, edits);
}

async function takeFiles(planner: Planner, given: Proposal[], shown: string): Promise<Drafted> {
  const { contract, journal, branch, scratch, layout } = planner;
  const [{ prefix }, { tree: from }] = [journal.paths, campaignOf(journal)];
  const within = (paths: string[]): string[] => paths.map((path) => prefix + path);
  const named = given.map((one) => ({ ...one, files: within(one.files), hidden: within(one.hidden) }));
  const all = [...new Set(named.flatMap(({ files, hidden }) => [...files, ...hidden]))];
  const tracked = [from, shown].flatMap((tree) => [...blobsIn(branch.git, tree, all).keys()]);
  const known = new Set([...(await scratch.disk.touched()), ...tracked]);
  for (const path of all) {
    const flaw = flawOf(
      scratch.root,
      path,
      known,
      named.some(({ hidden }) => hidden.includes(path)),
    );
    if (flaw) return fault(`The plan names ${listOf([path.slice(prefix.length)])}, which ${flaw}.`);
  }

  // A check that works only in the maker's folder has no place to hide anything.
  const proposals = withJudgeFiles(named, layout, contract.workspace.proveIn !== "workspace");
  const [files = [], hidden = []] = (["files", "hidden"] as const).map((key) => [
    ...new Set(proposals.flatMap((one) => one[key])),
  ]);
  const leftOut = all.filter((path) => !files.includes(path) && !hidden.includes(path));
  const bare = proposals.find(
    ({ files, mustPass, failsIf, number }) => files.length === 0 && !mustPass && !failsIf && !number,
  );
  if (bare)
    return fault(
      `"${bare.id}" names no test. Only tests, fixtures and their settings are taken, by the language's usual names.`,
    );
  const size = hidden.reduce((sum, path) => sum + (lstatOf(join(scratch.root, path))?.size ?? 0), 0);
  if (size > HIDDEN_LIMIT)
    return fault(`The hidden tests have ${byteSize(size)}, and the limit is ${byteSize(HIDDEN_LIMIT)}.`);

  const record = hidden.length > 0 ? storeHidden(journal.paths, scratch.root, hidden) : undefined;
  const tree = treeWith(planner, files);
  noteSecrets(planner, scratch.root, from, tree);
  const violations = [
    ...scopeViolations([...branch.trees.changedPaths(from, tree), ...hidden], contract, prefix),
    ...secretsGained(planner, from, tree),
  ];
  if (violations.length > 0) return fault(violationsText(violations));
  if (tree !== from) branch.keep(tree, "plan");
  const parts = proposals.map((one) => ({
    ...one,
    hidden: one.files.length > 0 || one.mustPass ? one.hidden : [],
    source: { from, tree, hidden: record },
  }));
  return { kind: "draft", parts, leftOut };
}

function read(planner: Planner, call: Call, shown: string, measures: DiscoveredMeasure[]): Promise<Drafted> | Drafted {
  const { contract, journal, scratch } = planner;
  const reply = journal.ledger.redact(call.reply);
  const broke = faultOf({ call, changes: [], checkOutput: new Set() });
  if (broke) return fault(`The planner gave no plan, because ${broke}. ${oneLine(reply.slice(-300), 300)}`.trim());
  const question = readQuestion(reply);
  if (question) return { kind: "question", question: { ...question, by: "planner" } };
  const proposals = readPlanReply(
    reply,
    scratch.directory,
    contract.criteria.map(({ id }) => id),
    measures,
  );
  return typeof proposals === "string" ? fault(proposals) : takeFiles(planner, proposals, shown);
}

/** Calls the planner in the scratch copy, which holds its last draft if it has made one on this tree. */
export async function callPlanner(
  planner: Planner,
  brief: Omit<PlannerBrief, "contract" | "context">,
): Promise<Drafted> {
  const { contract, journal, caller, scratch } = planner;
  const { tree, iterations } = campaignOf(journal);
  const draft = brief.draft?.every(({ source }) => source.from === tree) ? brief.draft : undefined;
  const source = draft?.[0]?.source;
  const shown = source?.tree ?? tree;
  caller.requireBudget();
  // They are found before the planner's own files are in the folder, so that no command comes from it.
  requireSetUp(await scratch.show(tree));
  const measures = await (await import("../../discover/measures.ts")).measuresIn(scratch.directory);
  // The draft's manifest may be what could not be installed.
  requireSetUp(await scratch.show(shown, tree));
  const context = readContext(contract.context, scratch.directory, journal.paths.project);
  return scratch.privately(async () => {
    placeHidden(scratch.root, loadHidden(journal.paths, source?.hidden, draft?.flatMap(({ hidden }) => hidden) ?? []));
    const call = await caller.call({
      role: "maker",
      as: "planner",
      replySchema: PLAN_SCHEMA,
      criterion: brief.whole.id,
      iteration: iterations,
      prompt: plannerPrompt({ ...brief, contract, context, draft, measures }),
      folder: scratch,
      seesHidden: true,
    });
    if (call.ended === "aborted") journal.signal.throwIfAborted();
    caller.requireWorking("planner", call);
    return read(planner, call, shown, measures);
  });
}
