// Criteria from outside the contract. Their text is data: it supplies a claim, never a command.
import { existsSync, readFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import * as v from "valibot";
import { type Contract, criterionFrom } from "../contract/schema.ts";
import type { State } from "../ledger/state.ts";
import { argvOf, type CommandSpec, formatCommand } from "../system/command.ts";
import { Refusal } from "../system/errors.ts";
import { readText, withSlashes } from "../system/files.ts";
import { digest } from "../system/hash.ts";
import { Tail } from "../system/log.ts";
import { supervise } from "../system/processes/supervise.ts";
import { clip, oneLine } from "../system/text.ts";
import { blobsIn, textsOf } from "../workspace/trees/blobs.ts";
import type { Workspace } from "../workspace/workspace.ts";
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

/** The plan as it was saved, byte order mark and line ends included, so that a tick changes nothing else. */
export function planSource(file: string): string {
  if (!existsSync(file))
    throw new Refusal(`The plan ${file} does not exist.`, "Create and commit it, or correct `intake.plan`.");
  if (/[\0\uFFFD]/.test(readText(file, SIZE_LIMIT)))
    throw new Refusal(`The plan ${file} is not UTF-8 text.`, "Save it as UTF-8.");
  return readFileSync(file, "utf8");
}

/** Where to read the plan from while the files hold an agent's unjudged work, which may have ticked it. */
export interface Trusted {
  workspace: Workspace;
  tree: string;
}

function sourceIn({ workspace: { git }, tree }: Trusted, file: string): string | undefined {
  const path = withSlashes(relative(git.cwd, file));
  const blobs = [...blobsIn(git, tree, [path])].filter(([, { mode, size }]) => mode !== "120000" && size <= SIZE_LIMIT);
  const text = textsOf(git, new Map(blobs)).get(path);
  return text?.includes("\0") ? undefined : text;
}

async function plannedIn(file: string, trusted: Trusted | undefined): Promise<Item[]> {
  const source = (trusted && sourceIn(trusted, file)) ?? planSource(file);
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

/** The contract with a criterion for each piece of open work. `directory` is the project's folder in the workspace. */
export async function withIntake(
  contract: Contract,
  directory: string,
  { campaign, verdicts }: State,
  trusted?: Trusted,
): Promise<Contract> {
  const { intake, workspace, budget } = contract;
  if (!intake?.plan && !intake?.command) return contract;
  const found = [
    ...(intake.plan ? await plannedIn(resolve(directory, intake.plan), trusted) : []),
    ...(intake.command ? await listedBy(intake.command, directory, budget.checkTime) : []),
  ];
  // A box that this campaign ticked must still hold when the campaign ends.
  const ours = new Set(campaign && !campaign.met ? campaign.terms.criteria.map(({ id }) => id) : []);
  const wanted = found.filter(({ id, done }) => !done || (ours.has(id) && verdicts.has(id)));
  const taken = new Set(contract.criteria.map(({ id }) => id));
  const items = [...new Map(wanted.map((item) => [item.id, item])).values()].filter(({ id }) => !taken.has(id));
  if (items.length > ITEM_LIMIT)
    throw new Refusal(`Intake found ${items.length} open items, and the limit is ${ITEM_LIMIT}.`, "Narrow it down.");
  return {
    ...contract,
    criteria: [
      ...contract.criteria,
      ...items.map(({ id, claim }) => criterionFrom({ id, claim, failsIf: FAILS_IF, rubric: intake.rubric })),
    ],
    workspace: { ...workspace, protect: [...workspace.protect, ...(intake.plan ? [intake.plan] : [])] },
    hash: `${contract.hash}+${digest(items.map(({ id, claim }) => [id, claim]))}`,
    intakeItems: items.length,
  };
}
