import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { globSync } from "tinyglobby";
import * as v from "valibot";
import { valid } from "../host/shapes.ts";
import { detectorsOf } from "../host/stand-ins.ts";
import type { Trusted } from "../host/trust.ts";
import { messageOf } from "../system/errors.ts";
import { readTextIfPresent, writeWhole } from "../system/files.ts";
import { runDetector } from "./project.ts";

export interface FixtureResult {
  name: string;
  /** Empty if it passed. */
  problems: string[];
}

type Findings = Record<string, unknown[]>;
const Findings = v.record(v.string(), v.array(v.unknown()));

/** The entries of `some` that `others` lacks. Each entry of `others` answers for one. */
function lacking(some: Findings, others: Findings): string[] {
  return Object.entries(some).flatMap(([field, entries]) => {
    const rest = [...(others[field] ?? [])];
    return entries.flatMap((entry) => {
      const index = rest.findIndex((other) => isDeepStrictEqual(entry, other));
      if (index >= 0) rest.splice(index, 1);
      return index >= 0 ? [] : [`in ${field}: ${JSON.stringify(entry)}`];
    });
  });
}

async function problemsIn(plugin: Trusted, folder: string, update: boolean): Promise<string[]> {
  const results = await Promise.all(detectorsOf(plugin).map((detector) => runDetector(detector, folder)));
  const failures = results.flatMap(({ failure }) => (failure ? [failure.problem] : []));
  if (failures.length > 0) return failures;

  const found: Findings = { checks: [] };
  for (const field of ["checks", "tasks", "mentions", "unreadable"] as const) {
    const entries = results.flatMap((result): unknown[] => result[field]);
    if (entries.length > 0) found[field] = JSON.parse(JSON.stringify(entries));
  }
  const file = `${folder}.json`;
  if (update) writeWhole(file, `${JSON.stringify(found, null, 2)}\n`);
  try {
    const text = readTextIfPresent(file);
    if (text === undefined) return [`${file} is missing. \`proofloop plugin test --update\` writes it.`];
    const expected = valid(Findings, JSON.parse(text), "it");
    return [
      ...lacking(expected, found).map((entry) => `Missing ${entry}`),
      ...lacking(found, expected).map((entry) => `Unexpected ${entry}`),
    ];
  } catch (error) {
    return [`${file} cannot be read: ${messageOf(error)}`];
  }
}

/** Runs the plugin's detectors on each folder in its fixtures/, and compares all they find with the JSON beside it. */
export async function testDetectors(plugin: Trusted, update: boolean): Promise<FixtureResult[]> {
  const fixtures = join(dirname(plugin.path), "fixtures");
  const results: FixtureResult[] = [];
  for (const folder of globSync("*", { cwd: fixtures, onlyDirectories: true, expandDirectories: false }).sort()) {
    const name = folder.replace(/\/$/, "");
    results.push({ name, problems: await problemsIn(plugin, join(fixtures, name), update) });
  }
  return results;
}
