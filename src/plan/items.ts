// Criteria from outside the contract. Their text is data: it supplies a claim, never a command.

import { existsSync, readFileSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import * as v from "valibot";
import type { Criterion } from "../contract/schema.ts";
import { type Contract, criterionFrom } from "../contract/schema.ts";
import type { State } from "../ledger/state.ts";
import { ownerOfWork } from "../ledger/state.ts";
import { argvOf, type CommandSpec, formatCommand } from "../system/command.ts";
import { Refusal } from "../system/errors.ts";
import { readText, readTextIfPresent, withSlashes } from "../system/files.ts";
import type { Git } from "../system/git.ts";
import { digest } from "../system/hash.ts";
import { Tail } from "../system/log.ts";
import { truePath } from "../system/paths.ts";
import { supervise } from "../system/processes/supervise.ts";
import { clip, oneLine } from "../system/text.ts";
import { blobsIn, textsOf } from "../workspace/trees/blobs.ts";
import type { Item } from "./checklist.ts";

const SIZE_LIMIT = 1 << 20;
const ITEM_LIMIT = 500;
const FAILS_IF = "What the claim asks for is missing, done only in part, or does not work.";

const Key = v.optional(v.union([v.string(), v.number()]));
const Words = v.pipe(v.string(), v.trim(), v.nonEmpty());
const Listing = v.pipe(
  v.string(),
  v.parseJson(),
  v.array(
    v.union([
      v.object({ id: Key, number: Key, title: Words, body: v.nullish(v.string()) }),
      v.object({ id: Key, claim: Words }),
    ]),
  ),
);

/** Goes by the decoded text, since that is all that git gives of a committed plan. */
function requireUtf8(file: string, text: string): void {
  const line = text.split("\n").findIndex((own) => /[\0\uFFFD]/.test(own)) + 1;
  if (line > 0)
    throw new Refusal(
      `The plan ${file} is not UTF-8 text at line ${line}; it may be in a Windows code page or UTF-16.`,
      "Save it as UTF-8, and commit it if git tracks it.",
    );
}

/** The plan as it was saved, byte order mark and line ends included, so that a tick changes nothing else. */
export function planSource(file: string): string {
  if (!existsSync(file))
    throw new Refusal(`The plan ${file} does not exist.`, "Create and commit it, or correct `intake.plan`.");
  requireUtf8(file, readText(file, SIZE_LIMIT));
  return readFileSync(file, "utf8");
}

/** The landed tree, whose plan no agent's unjudged work can have ticked. */
export interface Landed {
  git: Git;
  tree: string;
}

/** The plan in the user's checkout. */
export const planFile = ({ intake, file }: Contract): string | undefined =>
  intake?.plan && resolve(dirname(file), intake.plan);

function pathOf(git: Git, file: string | undefined): string | undefined {
  const path = file && withSlashes(relative(git.cwd, truePath(file)));
  return path?.startsWith("../") ? undefined : path;
}

/** The plan's path in a tree. Undefined if there is no plan, or it lies outside the repository. */
export const planPath = (contract: Contract, git: Git): string | undefined => pathOf(git, planFile(contract));

/** `source` with those boxes ticked or opened. A box to tick that only the file `users` has is brought over first. */
export async function withMarks(source: string, marks: Map<string, boolean>, users?: string): Promise<string> {
  const { boxesOf, combined, marked } = await import("./checklist.ts");
  const theirs = (users && readTextIfPresent(users)) ?? "";
  const known = new Set(boxesOf(source).map(({ id }) => id));
  const isMissing = boxesOf(theirs).some(({ id }) => marks.get(id) && !known.has(id));
  return marked(users && isMissing ? combined(source, planSource(users)) : source, marks);
}

/** The text that the user's `file` has in that tree. */
export function sourceIn({ git, tree }: Landed, file: string): string | undefined {
  const path = pathOf(git, file);
  if (!path) return undefined;
  const blobs = [...blobsIn(git, tree, [path])].filter(([, { mode, size }]) => mode !== "120000" && size <= SIZE_LIMIT);
  const text = textsOf(git, new Map(blobs)).get(path);
  return text?.includes("\0") ? undefined : text;
}

async function boxesIn(file: string, source: string): Promise<Item[]> {
  requireUtf8(file, source);
  const coloured = source.split("\n").findIndex((line) => line.includes("\x1b")) + 1;
  if (coloured > 0)
    throw new Refusal(
      `The plan ${file} has a terminal's colour codes at line ${coloured}, which can hide a box.`,
      "Remove them.",
    );
  const boxes = (await import("./checklist.ts")).boxesOf(source);
  if (boxes.length === 0 && /^(?:[-*+]|\d{1,9}[.)])[ \t[]/m.test(source))
    throw new Refusal(`The plan ${file} has a list, but no boxes.`, "Write each piece of work as `- [ ] The work`.");
  const cramped = source.match(/^[ \t]*[-*+]\[ ?\].*/m)?.[0];
  if (cramped)
    throw new Refusal(
      `The plan ${file} has a line that is no box: ${oneLine(cramped, 80)}`,
      "Put a space before the [.",
    );
  return boxes;
}

/** The boxes of the landed plan. With `addsUsers`, also the open ones that only the user's checkout has so far. */
async function plannedIn(file: string, landed: Landed | undefined, addsUsers: boolean): Promise<Item[]> {
  const committed = landed && sourceIn(landed, file);
  const boxes = await boxesIn(file, committed ?? planSource(file));
  if (committed === undefined || !addsUsers || !existsSync(file)) return boxes;
  const known = new Set(boxes.map(({ id }) => id));
  return [...boxes, ...(await boxesIn(file, planSource(file))).filter(({ id, done }) => !done && !known.has(id))];
}

const asCriterion = ({ id, claim }: Item, rubric: string): Criterion =>
  criterionFrom({ id, claim, failsIf: FAILS_IF, rubric });

/** The open boxes that the user has added to their plan since intake was read. */
export async function addedBoxes(contract: Contract, landed: Landed): Promise<Criterion[]> {
  const { intake, criteria, file } = contract;
  if (!intake?.plan) return [];
  const boxes = await plannedIn(resolve(dirname(file), intake.plan), landed, true);
  const known = new Set(criteria.map(({ id }) => id));
  return boxes
    .filter(({ id, done }) => !done && !known.has(id))
    .slice(0, Math.max(0, ITEM_LIMIT - known.size))
    .map((box) => asCriterion(box, intake.rubric));
}

async function listedBy(command: CommandSpec, cwd: string, timeoutMs: number): Promise<Item[]> {
  const output = { stdout: new Tail(SIZE_LIMIT), stderr: new Tail(1000) };
  const { code } = await supervise({
    command: await argvOf(command),
    cwd,
    timeoutMs,
    lineLimit: SIZE_LIMIT,
    onLine: (line, stream) => output[stream].add(`${line}\n`),
  });
  const name = `The intake command \`${formatCommand(command)}\``;
  if (code !== 0)
    throw new Refusal(`${name} exited ${code}: ${oneLine(output.stderr.text(), 500)}`, "Correct `intake.command`.");
  const parsed = v.safeParse(Listing, output.stdout.text().trim());
  if (!parsed.success)
    throw new Refusal(
      `${name} did not print a list of work.`,
      'It must print at most 1 MB of JSON, as in [{"number": 7, "title": "…"}].',
    );
  const claims = new Map<string, string>();
  return parsed.output.map((entry): Item => {
    const claim = clip(
      "claim" in entry ? entry.claim : [entry.title, entry.body?.trim()].filter(Boolean).join("\n\n"),
      3500,
    );
    const key = String(("number" in entry ? entry.number : undefined) ?? entry.id ?? "");
    const id = `item-${/^\w{1,40}$/.test(key) ? key : digest(key || claim).slice(0, 8)}`;
    // Issues of two repositories can share a number.
    if (!claims.has(id)) claims.set(id, claim);
    return { id: claims.get(id) === claim ? id : `${id}-${digest(claim).slice(0, 8)}`, claim, done: false };
  });
}

/** The contract with a criterion for each piece of open work. `addsUsers` says that no maker writes the user's checkout. */
export async function withIntake(
  contract: Contract,
  { campaign, verdicts }: State,
  landed?: Landed,
  addsUsers = false,
): Promise<Contract> {
  const [{ intake, workspace, budget }, directory] = [contract, dirname(contract.file)];
  if (!intake?.plan && !intake?.command) return contract;
  const found = [
    ...(intake.plan ? await plannedIn(resolve(directory, intake.plan), landed, addsUsers) : []),
    ...(intake.command ? await listedBy(intake.command, directory, budget.checkTime) : []),
  ];
  // A box that this campaign ticked must still hold when the campaign ends.
  const ours = new Set(campaign && !campaign.met ? campaign.terms.criteria.map(({ id }) => id) : []);
  const underWay = campaign && ownerOfWork(campaign);
  const wanted = found.filter(({ id, done }) => !done || (ours.has(id) && (verdicts.has(id) || id === underWay)));
  const taken = new Set(contract.criteria.map(({ id }) => id));
  const items = [...new Map(wanted.map((item) => [item.id, item])).values()].filter(({ id }) => !taken.has(id));
  if (items.length > ITEM_LIMIT)
    throw new Refusal(`Intake found ${items.length} open items, and the limit is ${ITEM_LIMIT}.`, "Narrow it down.");
  return {
    ...contract,
    criteria: [...contract.criteria, ...items.map((item) => asCriterion(item, intake.rubric))],
    workspace: { ...workspace, protect: [...workspace.protect, ...(intake.plan ? [intake.plan] : [])] },
    hash: `${contract.hash}+${digest(items.map(({ id, claim }) => [id, claim]))}`,
    intakeItems: items.length,
  };
}
