import type * as v from "valibot";
import { didYouMean } from "../system/suggest.ts";
import { oneLine } from "../system/text.ts";
import { measureProblems } from "./measure.ts";
import { type Criterion, SettingsSchema } from "./schema.ts";

export type KeyPath = (string | number)[];

/** Something wrong at one place in the front matter. */
export interface Problem {
  path: KeyPath;
  message: string;
}

const spell = (path: KeyPath): string =>
  path.map((key, index) => (typeof key === "number" ? `[${key}]` : index ? `.${key}` : key)).join("") ||
  "The front matter";

interface SchemaShape {
  wrapped?: SchemaShape;
  item?: SchemaShape;
  entries?: Record<string, SchemaShape>;
}

function keysAt(path: KeyPath): string[] {
  let schema = SettingsSchema as SchemaShape | undefined;
  for (const key of path) {
    schema = typeof key === "number" ? schema?.item : schema?.entries?.[key];
    schema = schema?.wrapped ?? schema;
  }
  return Object.keys(schema?.entries ?? {});
}

const isUnknownKey = (issue: v.BaseIssue<unknown>): boolean => issue.expected === "never";

const isQuoted = ({ expected, input }: v.BaseIssue<unknown>): boolean =>
  typeof input === "string" &&
  expected === (/^\d+(?:\.\d+)?$/.test(input) ? "number" : /^(?:true|false)$/.test(input) && "boolean");

function problemOf(issue: v.BaseIssue<unknown>): Problem {
  const path = (issue.path ?? []).map(({ key }) => (typeof key === "number" ? key : String(key)));
  const [parent, key] = [path.slice(0, -1), oneLine(String(path.at(-1)), 60)];
  const inside = parent.length > 0 ? ` in ${spell(parent)}` : "";
  if (isUnknownKey(issue))
    return { path, message: `Unknown key "${key}"${inside}. ${didYouMean(key, keysAt(parent))}` };
  if (issue.path?.at(-1)?.origin === "key") return { path, message: `"${key}" is missing${inside}. Add it.` };
  const found = issue.input === null ? "nothing" : oneLine(JSON.stringify(issue.input) ?? "nothing", 60);
  return {
    path,
    message: `${spell(path)} ${issue.message.replace(/\.$/, "")}. Found ${found}.${isQuoted(issue) ? " Take the quotes off." : ""}`,
  };
}

/** Unknown keys come first, since a misspelt key also shows as a missing one. */
export const schemaProblems = (issues: v.BaseIssue<unknown>[]): Problem[] =>
  issues.toSorted((a, b) => Number(isUnknownKey(b)) - Number(isUnknownKey(a))).map(problemOf);

/** The criteria that can never start, because their `needs` lead into a circle. */
function deadlocked(criteria: Criterion[]): Criterion[] {
  const unmet = new Map(criteria.map((criterion) => [criterion, new Set(criterion.needs)]));
  const edges = criteria.flatMap((criterion) => criterion.needs.map((need) => ({ need, criterion })));
  const waitingFor = Map.groupBy(edges, ({ need }) => need);
  const free = new Set(criteria.filter(({ needs }) => needs.length === 0));
  for (const { id } of free) {
    for (const { criterion } of waitingFor.get(id) ?? []) {
      unmet.get(criterion)?.delete(id);
      if (unmet.get(criterion)?.size === 0) free.add(criterion);
    }
  }
  return criteria.filter((criterion) => !free.has(criterion));
}

/** What is wrong between criteria, and what leaves one impossible to judge. */
export function criteriaProblems(criteria: Criterion[]): Problem[] {
  const firstIndex = new Map(criteria.map(({ id }, index) => [id, index] as const).reverse());
  const problems: Problem[] = [];
  for (const [index, criterion] of criteria.entries()) {
    const { id, needs, check, measure, failsIf, holdout, mustPass, exitOnly } = criterion;
    const add = (key: string, message: string): void => void problems.push({ path: ["criteria", index, key], message });
    if (firstIndex.get(id) !== index) add("id", `Two criteria have the id "${id}". Rename one.`);
    for (const [key, message] of measureProblems(criterion)) add(key, message);
    if (!check && !measure && !failsIf)
      add("id", `Nothing can judge "${id}". Give it a check, or a failsIf for the checker.`);
    if (holdout && !check)
      add("holdout", `A holdout runs once the check is green, and "${id}" has none. Give it a check.`);
    if (mustPass && (!check || exitOnly || mustPass.length === 0))
      add(
        "mustPass",
        `mustPass names tests in the output of a check. Give "${id}" at least one name and a check without exitOnly.`,
      );
    const unknown = needs.find((need) => !firstIndex.has(need));
    if (unknown) add("needs", `There is no criterion "${unknown}". ${didYouMean(unknown, [...firstIndex.keys()])}`);
    if (problems.length >= 10) break;
  }
  const [stuck] = problems.length > 0 ? [] : deadlocked(criteria);
  if (!stuck) return problems;
  const message = `"${stuck.id}" can never start, because its needs go round in a circle. Remove one of them.`;
  return [{ path: ["criteria", criteria.indexOf(stuck), "needs"], message }];
}
