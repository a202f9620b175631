import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import * as v from "valibot";
import { Refusal } from "../system/errors.ts";
import { withSlashes, writeWhole } from "../system/files.ts";
import { jsonText, readJson } from "../system/json.ts";
import { isBelow } from "../system/paths.ts";
import { hashAt, hashOf, type SkillFile } from "./content.ts";
import type { Gathered } from "./gather.ts";
import { foldersOf } from "./homes.ts";

export const RECORD_FILE = "proofloop-skills.json";
const Entry = v.object({ name: v.string(), source: v.string(), commit: v.nullable(v.string()), hash: v.string() });
type Entry = v.InferOutput<typeof Entry>;

export interface Step {
  name: string;
  folder: string;
  action: "add" | "update" | "keep" | "remove";
  /** What lies there is not what Proofloop installed. */
  losesChanges: boolean;
}

export interface Options {
  force?: boolean;
  dryRun?: boolean;
}

/** The steps that bring the skill `name` to the content `wanted`, or remove it. */
function stepsFor(root: string, record: Entry[], name: string, wanted: string | undefined): Step[] {
  const recorded = record.find((entry) => entry.name === name)?.hash;
  return foldersOf(root, name).flatMap((folder): Step[] => {
    const now = hashAt(join(root, folder));
    if (now === undefined) return wanted ? [{ name, folder, action: "add", losesChanges: false }] : [];
    if (now === wanted) return [{ name, folder, action: "keep", losesChanges: false }];
    return [{ name, folder, action: wanted ? "update" : "remove", losesChanges: now === "other" || now !== recorded }];
  });
}

function protectChanges(steps: Step[], { force }: Options): void {
  const changed = steps.filter(({ losesChanges }) => losesChanges).map(({ folder }) => folder);
  if (changed.length === 0 || force) return;
  throw new Refusal(
    `Changed here, or not installed by Proofloop: ${changed.join(", ")}.`,
    "Nothing was touched. Move what you want to keep, or give it up with --force.",
  );
}

const readRecord = (root: string): Entry[] =>
  readJson(join(root, RECORD_FILE), v.array(Entry), "Mend it or delete it.") ?? [];

function writeRecord(root: string, record: Entry[]): void {
  if (record.length === 0) rmSync(join(root, RECORD_FILE), { force: true });
  else writeWhole(join(root, RECORD_FILE), jsonText(record.toSorted((a, b) => a.name.localeCompare(b.name))));
}

/** The old copy goes only once the new one is whole. */
function replace(folder: string, files: SkillFile[]): void {
  mkdirSync(dirname(folder), { recursive: true });
  const scratch = mkdtempSync(join(dirname(folder), ".draft-"));
  try {
    for (const { path, bytes, executable } of files) {
      const file = join(scratch, "skill", path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, bytes, { mode: executable ? 0o755 : 0o644 });
    }
    rmSync(folder, { recursive: true, force: true });
    renameSync(join(scratch, "skill"), folder);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

export function install(root: string, skills: Gathered[], options: Options): { skills: Entry[]; steps: Step[] } {
  const record = readRecord(root);
  const entries = skills.map(({ name, source, commit, files }) => {
    const inside = isAbsolute(source) && (source === root || isBelow(root, source));
    return { name, source: inside ? `./${withSlashes(relative(root, source))}` : source, commit, hash: hashOf(files) };
  });
  const steps = entries.flatMap(({ name, hash }) => stepsFor(root, record, name, hash));
  protectChanges(steps, options);
  if (options.dryRun) return { skills: entries, steps };
  for (const { name, files } of skills) {
    for (const step of steps) if (step.name === name && step.action !== "keep") replace(join(root, step.folder), files);
  }
  writeRecord(root, [...record.filter((old) => !entries.some(({ name }) => name === old.name)), ...entries]);
  return { skills: entries, steps };
}

export function remove(root: string, names: string[], options: Options): Step[] {
  const record = readRecord(root);
  const steps = names.flatMap((name) => stepsFor(root, record, name, undefined));
  const absent = names.find((name) => ![...steps, ...record].some((known) => known.name === name));
  if (absent) throw new Refusal(`There is no ${foldersOf(root, absent).join(" or ")}.`, "See `proofloop skills list`.");
  protectChanges(steps, options);
  if (options.dryRun) return steps;
  for (const { folder } of steps) rmSync(join(root, folder), { recursive: true, force: true });
  writeRecord(
    root,
    record.filter(({ name }) => !names.includes(name)),
  );
  return steps;
}
