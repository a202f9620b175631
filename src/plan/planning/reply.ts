// What a planner's reply comes to. It supplies claims and the names of files and tests, never a command. Pure.

import { posix } from "node:path";
import * as v from "valibot";
import { closingObject } from "../../agents/reply.ts";
import { criteriaProblems } from "../../contract/problems.ts";
import { criterionFrom } from "../../contract/schema.ts";
import { Id, list, Text } from "../../contract/values.ts";
import type { DiscoveredMeasure } from "../../discover/measures.ts";
import type { Part } from "../../ledger/events.ts";
import { clip, oneLine } from "../../system/text.ts";
import { chosenMeasure } from "./numbers.ts";

export const CRITERIA_LIMIT = 12;
const NAMES_LIMIT = 100;

const Names = v.nullish(v.pipe(list(Text), v.maxLength(NAMES_LIMIT, `may hold at most ${NAMES_LIMIT} names`)), []);

const Proposed = v.looseObject(
  {
    id: Id,
    claim: Text,
    files: Names,
    hidden: Names,
    needs: Names,
    mustPass: Names,
    failsIf: v.nullish(v.string("must be text"), ""),
  },
  "is missing",
);

export const PlanReply = v.object({ plan: v.object({ criteria: list(Proposed) }, "is missing") }, "is missing");

/** A criterion as the planner gave it. Its paths are from the project's folder. */
export type Proposal = Omit<Part, "source" | "check">;

/** The path as git names it, or undefined unless it stays within the project. `directory` is where the planner worked. */
function pathWithin(directory: string, named: string): string | undefined {
  const [home, path] = [directory, named].map((text) => text.replaceAll("\\", "/"));
  const inside = posix.normalize(path?.startsWith(`${home}/`) ? path.slice(`${home}/`.length) : (path ?? ""));
  const leaves = /^(?:\/|[a-z]:|~\/)|(?:^|\/)(?:\.\.|\.git|\.proofloop)(?:\/|$)|\0/i.test(inside);
  return leaves ? undefined : inside.replace(/\/$/, "");
}

function faultOf({ id, files, hidden, mustPass, failsIf, number }: Proposal): string | undefined {
  if (number)
    return files.length + hidden.length > 0 || mustPass
      ? `"${id}" has both a measure and tests. Give the tests a criterion of their own.`
      : undefined;
  if (files.length > 0 || mustPass) return undefined;
  if (hidden.length > 0) return `"${id}" has only hidden tests. Give it \`files\` that its maker can see.`;
  return failsIf ? undefined : `Nothing can judge "${id}". Give it \`files\`, \`mustPass\` or \`failsIf\`.`;
}

/** Each criterion after those that it needs, and otherwise as they were given. There must be no circle. */
function inOrder(proposals: Proposal[]): Proposal[] {
  const first = proposals.find(({ needs }) => !proposals.some(({ id }) => needs.includes(id)));
  return first ? [first, ...inOrder(proposals.filter((other) => other !== first))] : [];
}

/** Gives a criterion whose id is `taken` another. */
function withFreeIds(proposals: Proposal[], taken: string[]): Proposal[] {
  const used = new Set([...taken, ...proposals.map(({ id }) => id)]);
  const renamed = new Map<string, string>();
  for (const { id } of proposals.filter(({ id }) => taken.includes(id))) {
    let count = 2;
    while (used.has(`${id.slice(0, 56)}-${count}`)) count++;
    renamed.set(id, `${id.slice(0, 56)}-${count}`);
    used.add(`${id.slice(0, 56)}-${count}`);
  }
  const free = (id: string): string => renamed.get(id) ?? id;
  return proposals.map((one) => ({ ...one, id: free(one.id), needs: one.needs.map(free) }));
}

/** The plan's criteria in the order of work, or why the reply is no plan. `known` are the ids that the contract has already. */
export function readPlanReply(
  reply: string,
  directory: string,
  known: string[],
  measures: DiscoveredMeasure[] = [],
): Proposal[] | string {
  const object = closingObject(reply);
  if (object === undefined) return "The reply does not end with a JSON object, so it is no plan.";
  const parsed = v.safeParse(PlanReply, object);
  if (!parsed.success)
    return `The reply is no plan: "${v.getDotPath(parsed.issues[0])}" ${oneLine(parsed.issues[0].message)}.`;
  const given = parsed.output.plan.criteria;
  if (given.length === 0 || given.length > CRITERIA_LIMIT)
    return `The plan has ${given.length} criteria. It needs at least 1 and at most ${CRITERIA_LIMIT}.`;
  const outside = given
    .flatMap(({ files, hidden }) => [...files, ...hidden])
    .find((name) => !pathWithin(directory, name));
  if (outside) return `The plan names ${JSON.stringify(oneLine(outside))}, which lies outside the project's files.`;

  const numbers = given.map((one) => chosenMeasure(one, measures));
  const unusable = numbers.filter((number) => typeof number === "string");
  if (unusable.length > 0) return unusable.join("\n");

  const paths = (names: string[]): string[] => [...new Set(names.flatMap((name) => pathWithin(directory, name) ?? []))];
  const proposals = given.map(
    ({ id, claim, files, hidden, needs, mustPass, failsIf }, index): Proposal => ({
      id,
      ...(typeof numbers[index] === "object" && { number: numbers[index] }),
      claim: clip(claim, 3500),
      // A criterion of the contract's own has been met by now.
      needs: needs.filter((need) => !known.includes(need) || given.some((other) => other.id === need)),
      files: paths(files),
      hidden: paths(hidden),
      mustPass: mustPass.length > 0 ? mustPass : undefined,
      failsIf: clip(failsIf.trim(), 3500) || undefined,
    }),
  );
  const links = proposals.map(({ id, needs }) => ({ ...criterionFrom({ id, claim: id, failsIf: id }), needs }));
  const faults = [
    ...criteriaProblems(links).map(({ message }) => message),
    ...proposals.flatMap((one) => faultOf(one) ?? []),
  ];
  // The review of a plan goes by this id.
  return faults.length > 0 ? faults.join("\n") : withFreeIds(inOrder(proposals), [...known, "plan"]);
}
