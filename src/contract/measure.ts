// The keys of a criterion that is a number.

import * as v from "valibot";
import type { CommandSpec } from "../system/command.ts";
import { formatCommand } from "../system/command.ts";
import { messageOf } from "../system/errors.ts";
import { digest } from "../system/hash.ts";
import { figureText, isUnit } from "../system/units.ts";
import { Command, Text } from "./values.ts";

/** A figure, or with `relative` a multiple of the baseline's. */
export interface Target {
  value: number;
  unit?: string;
  relative?: true;
}

/** Without a target, the figure is to get as good as it can. */
export interface Aim {
  better: "lower" | "higher";
  target?: Target;
}

function targetFrom(limit: number | string): Target | undefined {
  if (typeof limit === "number") return { value: limit };
  const [, digits, unit] = /^(-?(?:\d+(?:\.\d+)?|\.\d+)) ?([\p{L}%×]*)$/u.exec(limit.trim()) ?? [];
  const value = Number(digits);
  if (!Number.isFinite(value)) return undefined;
  if (!unit) return { value };
  if (/^[x×]$/i.test(unit)) return value > 0 ? { value, relative: true } : undefined;
  return isUnit(unit) ? { value, unit } : undefined;
}

const LIMIT =
  "must be a number such as 90, one with a unit such as 250ms or 40kB, or a multiple of the baseline such as 0.7x";
const Limit = v.pipe(
  v.union([v.pipe(v.number(), v.finite(LIMIT)), v.string()], LIMIT),
  v.check((limit) => targetFrom(limit) !== undefined, LIMIT),
);

/** Spaces at its ends are part of it. */
const Pattern = v.pipe(v.string("must be text"), v.nonEmpty("must not be empty"));

export const MEASURE_KEYS = {
  measure: v.optional(Command),
  figure: v.optional(Text),
  count: v.optional(Pattern),
  atMost: v.optional(Limit),
  atLeast: v.optional(Limit),
  optimize: v.optional(v.picklist(["lower", "higher"], "must be lower or higher")),
};

export type MeasureKeys = v.InferOutput<v.ObjectSchema<typeof MEASURE_KEYS, undefined>>;

/** How to get a figure, and what it should become. */
export interface Measure extends Pick<MeasureKeys, "figure" | "count"> {
  command: CommandSpec;
  aim: Aim;
}

export function measureOf({
  measure: command,
  figure,
  count,
  atMost,
  atLeast,
  optimize,
}: MeasureKeys): Measure | undefined {
  const limit = atMost ?? atLeast;
  const better = optimize ?? (atMost === undefined ? "higher" : "lower");
  return command
    ? { command, figure, count, aim: { better, target: limit === undefined ? undefined : targetFrom(limit) } }
    : undefined;
}

/** What the ledger keeps of a measure. Figures can be compared for as long as `key` stays the same. */
export interface MeasureTerms {
  command: string;
  key: string;
  aim: Aim;
}

export function measureTerms(keys: MeasureKeys): MeasureTerms | undefined {
  const measure = measureOf(keys);
  if (!measure) return undefined;
  const { command, figure, count, aim } = measure;
  return { command: formatCommand(command), key: digest([command, figure, count, aim.better, aim.target?.unit]), aim };
}

function patternProblem(key: "figure" | "count", pattern: string): string | undefined {
  try {
    const groups = (new RegExp(`${new RegExp(pattern).source}|`).exec("")?.length ?? 1) - 1;
    return key === "figure" && groups === 0
      ? 'figure must be "time", or a regular expression with the number in a group, as in "total: ([0-9.]+)".'
      : undefined;
  } catch (error) {
    return `${key} is no regular expression: ${messageOf(error)}.`;
  }
}

/** What is wrong with these keys of the criterion `id`, each with the key to point at. */
export function measureProblems(
  keys: MeasureKeys & { id: string; check?: CommandSpec },
): [key: string, message: string][] {
  const { id, measure, check, figure, count } = keys;
  const given = <Key extends keyof MeasureKeys>(...names: Key[]): Key[] =>
    names.filter((name) => keys[name] !== undefined);
  const aims = given("atMost", "atLeast", "optimize");
  if (!measure)
    return [...given("figure", "count"), ...aims].map((key) => [
      key,
      `${key} needs a measure, and "${id}" has none. Give it the command that prints the figure.`,
    ]);
  const problems: [string, string | false | undefined][] = [
    [
      "check",
      !!check && `"${id}" has both a check and a measure. Move the check to \`gates\`, or to a criterion of its own.`,
    ],
    [aims[1] ?? "measure", aims.length !== 1 && `Give "${id}" exactly one of atMost, atLeast and optimize.`],
    ["count", !!figure && !!count && `Give "${id}" figure or count, not both.`],
    ["figure", !!figure && figure !== "time" && patternProblem("figure", figure)],
    ["count", count && patternProblem("count", count)],
  ];
  return problems.flatMap(([key, message]): [string, string][] => (message ? [[key, message]] : []));
}

/** Such as "at most 0.7x the baseline". `unit` is that of the figures. */
export function aimText({ better, target }: Aim, unit?: string): string {
  if (!target) return `as ${better === "lower" ? "low" : "high"} as it goes`;
  const limit = target.relative ? `${target.value}x the baseline` : figureText(target.value, target.unit ?? unit);
  return `at ${better === "lower" ? "most" : "least"} ${limit}`;
}

/** Which part of a command's output is the figure. */
export function figureSource({ figure, count }: Measure): string {
  if (count) return `the number of its lines that match /${count}/`;
  if (figure === "time") return "the seconds that it takes";
  return figure ? `the group in the last match of /${figure}/` : "the last number that it prints";
}
