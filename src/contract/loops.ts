// The loops of one project folder, and which of them a command means.

import { basename, dirname, join } from "node:path";
import * as v from "valibot";
import { entriesIn, isFile, readTextIfPresent, writeWhole } from "../system/files.ts";
import { pathsOfContract, prepare, STATE_FOLDER } from "../system/loop-paths.ts";
import { CONTRACT_FILE } from "./find.ts";

/** The contract that `run --goal` writes for a further loop. */
export const contractFileOf = (name: string): string => `loop-contract.${name}.md`;

export const isContractName = (name: string): boolean => /^loop-contract(?:\..+)?\.md$/.test(name);

const FileName = v.pipe(v.string(), v.regex(/^[^/\\]+$/));
const Noted = v.pipe(v.string(), v.parseJson(), v.object({ run: v.array(FileName), latest: v.optional(FileName) }));

const noteFile = (folder: string): string => join(folder, STATE_FOLDER, "@loops.json");

function notedIn(folder: string): v.InferOutput<typeof Noted> {
  const parsed = v.safeParse(Noted, readTextIfPresent(noteFile(folder)));
  return parsed.success ? parsed.output : { run: [] };
}

/** The file names of the contracts in `folder`: those that are named like one, and any other that has been run. */
export function contractsIn(folder: string): string[] {
  const named = entriesIn(folder)
    .map((file) => basename(file))
    .filter(isContractName);
  return [...new Set([...named, ...notedIn(folder).run])].filter((name) => isFile(join(folder, name))).sort();
}

export interface Loops {
  folder: string;
  contracts: string[];
  /** The one that last ran without --contract, or else loop-contract.md. */
  latest: string;
}

/** The loops of the nearest folder, `cwd` or one above it, that has one which needs no --contract. */
export function loopsAround(cwd: string): Loops | undefined {
  const latest = [notedIn(cwd).latest, CONTRACT_FILE].find((name) => name && isFile(join(cwd, name)));
  if (latest) return { folder: cwd, contracts: contractsIn(cwd), latest };
  return dirname(cwd) === cwd ? undefined : loopsAround(dirname(cwd));
}

/** Notes that a loop runs. If it `isLatest`, commands mean it from now on. */
export function noteLoop(contract: { file: string; name: string }, isLatest: boolean): void {
  const [folder, name] = [dirname(contract.file), basename(contract.file)];
  const { run, latest = CONTRACT_FILE } = notedIn(folder);
  if ((isContractName(name) || run.includes(name)) && (!isLatest || latest === name)) return;
  prepare(pathsOfContract(contract));
  writeWhole(noteFile(folder), JSON.stringify({ run: [...new Set([...run, name])], latest: isLatest ? name : latest }));
}
