// Criteria from outside the contract. Their text is data: it supplies a claim, never a command.

import { dirname } from "node:path";
import type { Criterion, LeftOut } from "../contract/schema.ts";
import { type Contract, criterionFrom } from "../contract/schema.ts";
import type { State } from "../ledger/state.ts";
import { ownerOfWork } from "../ledger/state.ts";
import { argvOf, type CommandSpec, formatCommand } from "../system/command.ts";
import { Refusal } from "../system/errors.ts";
import { digest } from "../system/hash.ts";
import { Tail } from "../system/log.ts";
import { supervise } from "../system/processes/supervise.ts";
import { oneLine } from "../system/text.ts";
import { leftOutAmong, listedTitle } from "./left-out.ts";
import type { Item } from "./lists/index.ts";
import type { Landed } from "./plan-file.ts";
import { lists, planSource, readPlan, SIZE_LIMIT, sourceIn, usersChanges } from "./plan-file.ts";

const ITEM_LIMIT = 500;
const FAILS_IF = "What the claim asks for is missing, done only in part, or does not work.";

/** The items of the landed plan. With the `head` of the loop's branch, also what the user's checkout has added or deferred. */
async function plannedIn(contract: Contract, landed: Landed | undefined, head: string | undefined): Promise<Item[]> {
  const committed = landed && sourceIn(contract, landed);
  const loops = await readPlan(contract, committed ?? planSource(contract));
  const changes =
    landed && committed !== undefined && head && (await usersChanges(contract, loops, { ...landed, head }));
  const { withDeferrals, withUnreachable } = await lists();
  const all = changes ? [...withDeferrals(loops, changes.users, changes.before), ...changes.news] : loops.items;
  return withUnreachable([...new Map(all.map((item) => [item.id, item])).values()]);
}

/** A plan with nothing for the loop, now or earlier, is most likely not read as it was meant. */
function requireWork({ intake }: Contract, items: Item[]): Item[] {
  if (items.some(({ done, leftOut }) => done || !leftOut)) return items;
  const [first] = items;
  const cause = first ? `: each item is left out, such as "${oneLine(first.title, 80)}" (${first.leftOut})` : "";
  throw new Refusal(`The plan ${intake?.plan} holds no work${cause}.`, "Add an item for the loop to it.");
}

/** Without --limit, GitHub's CLI cuts a list short and does not say so. */
const UNLIMITED_GH = /^(?!.* (?:--limit|-L)).*\bgh(?:\.exe)? (?:(?:issue|pr) (?:list|ls)|search)\b/s;
const GH_DEFAULT_LIMIT = 30;

async function listedBy(command: CommandSpec, cwd: string, timeoutMs: number): Promise<Item[]> {
  const [lines, errors] = [[] as string[], new Tail(1000)];
  let size = 0;
  const { code } = await supervise({
    command: await argvOf(command),
    cwd,
    timeoutMs,
    lineLimit: SIZE_LIMIT + 1,
    onLine(line, stream) {
      if (stream === "stderr") return errors.add(`${line}\n`);
      size += line.length + 1;
      if (size <= SIZE_LIMIT) lines.push(line);
    },
  });
  const name = `intake command \`${formatCommand(command)}\``;
  if (code !== 0)
    throw new Refusal(`The ${name} exited ${code}: ${oneLine(errors.text(), 500)}`, "Correct `intake.command`.");
  if (size > SIZE_LIMIT) throw new Refusal(`The ${name} printed more than 2 MB.`, "Narrow it down.");
  const { readList, withUnreachable } = await lists();
  const { items } = await readList({ text: lines.join("\n"), project: cwd }, `The output of the ${name}`);
  if (items.length === GH_DEFAULT_LIMIT && UNLIMITED_GH.test(formatCommand(command)))
    throw new Refusal(
      `The ${name} stops at ${GH_DEFAULT_LIMIT} entries, and there may be more.`,
      "Add --limit 500 to it.",
    );
  return withUnreachable(items);
}

const asCriterion = ({ id, claim, needs }: Item, rubric: string): Criterion =>
  criterionFrom({ id, claim, needs, failsIf: FAILS_IF, rubric });

const toPlanAmong = (items: Item[], planEach = false): string[] =>
  items.flatMap(({ id, needsPlan }) => (needsPlan || planEach ? id : []));

/** The contract with the items that the user has added to their plan or added to since intake was read, and without those that they have deferred. */
export async function withUsersItems(
  contract: Contract,
  landed: Landed,
  head: string,
): Promise<{ contract: Contract; added: string[]; leftOut: LeftOut[] } | undefined> {
  const { intake, toPlan = [] } = contract;
  if (!intake?.plan) return undefined;
  const [{ covers, inOrder, leavingOut }, items] = [await lists(), await plannedIn(contract, landed, head)];
  const aside = items.some(({ leftOut }) => leftOut)
    ? contract.criteria.filter(({ id }) => id.startsWith("plan-"))
    : [];
  const deferred = new Map(
    aside.flatMap(({ id, claim, planned }) => {
      const item = !planned && leavingOut(items, { id, title: claim.split("\n", 1)[0] ?? claim });
      return item ? [[id, item]] : [];
    }),
  );
  const criteria = contract.criteria
    .filter(({ id, planned }) => !deferred.has(planned?.whole ?? id))
    .map((one) => ({ ...one, needs: one.needs.filter((need) => !deferred.has(need)) }));
  const leftOut = leftOutAmong([...deferred.values()]);
  const claims = new Map(criteria.map(({ id, claim }) => [id, claim]));
  const news = items
    .filter(({ id, done, leftOut, asks }) => !done && !leftOut && !(claims.has(id) && covers([claims.get(id)], asks)))
    .slice(0, Math.max(0, ITEM_LIMIT - claims.size));
  if (news.length + deferred.size === 0) return undefined;
  const ids = new Set(news.map(({ id }) => id));
  const added = inOrder(items.filter(({ id }) => ids.has(id) || claims.has(id))).filter(({ id }) => ids.has(id));
  const taken = new Set(added.map(listedTitle));
  const all = [...criteria, ...added.map((item) => asCriterion(item, intake.rubric))];
  return {
    contract: {
      ...contract,
      criteria: [...new Map(all.map((criterion) => [criterion.id, criterion])).values()],
      leftOut: [...(contract.leftOut ?? []), ...leftOut]
        .map(({ reason, titles }) => ({ reason, titles: titles.filter((title) => !taken.has(title)) }))
        .filter(({ titles }) => titles.length > 0),
      toPlan: [...new Set([...toPlan, ...toPlanAmong(added, intake.planEach)])],
    },
    added: [...ids],
    leftOut,
  };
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
  const head = addsUsers ? (campaign?.head ?? "HEAD") : undefined;
  const found = [
    ...(intake.plan ? requireWork(contract, await plannedIn(contract, landed, head)) : []),
    ...(intake.command ? await listedBy(intake.command, directory, budget.checkTime) : []),
  ];
  // An item that this campaign marked must still hold when the campaign ends, with the claim that it had while open.
  const ours = new Map(campaign && !campaign.met ? campaign.terms.criteria.map(({ id, claim }) => [id, claim]) : []);
  const underWay = campaign && ownerOfWork(campaign);
  const wanted = found.flatMap((item) => {
    if (!item.done) return item.leftOut ? [] : item;
    const claim = ours.get(item.id);
    return claim && (verdicts.has(item.id) || item.id === underWay) ? { ...item, claim } : [];
  });
  const taken = new Set(contract.criteria.map(({ id }) => id));
  const distinct = [...new Map(wanted.map((item) => [item.id, item])).values()].filter(({ id }) => !taken.has(id));
  if (distinct.length > ITEM_LIMIT)
    throw new Refusal(`Intake found ${distinct.length} open items, and the limit is ${ITEM_LIMIT}.`, "Narrow it down.");
  const items = (await lists()).inOrder(distinct);
  const named = items.map(({ id, claim, needs }) => [id, claim, ...needs]);
  return {
    ...contract,
    criteria: [...contract.criteria, ...items.map((item) => asCriterion(item, intake.rubric))],
    workspace: { ...workspace, protect: [...workspace.protect, ...(intake.plan ? [intake.plan] : [])] },
    hash: `${contract.hash}+${digest(named)}`,
    intakeItems: items.length,
    intakeDone: found.filter(({ done }) => done).length,
    leftOut: leftOutAmong(found),
    toPlan: toPlanAmong(items, intake.planEach),
  };
}
