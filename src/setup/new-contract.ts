import { lstatSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { CONTRACT_FILE } from "../contract/find.ts";
import { parseContract } from "../contract/parse.ts";
import type { Contract } from "../contract/schema.ts";
import { codeOf, Refusal } from "../system/errors.ts";
import { decodeText } from "../system/files.ts";
import type { Answers } from "./answers.ts";
import { contractText } from "./contract-text.ts";

/** A contract that is not on disk yet. */
export interface Draft {
  contract: Contract;
  text: string;
}

const shown = (file: string): string => relative(process.cwd(), file);

const taken = (file: string): Refusal =>
  new Refusal(
    `${shown(file)} already exists, and is never overwritten.`,
    "Edit it, or give a second loop a file of its own with --contract.",
  );

/** Where a new contract goes. Refuses a place that is taken, be it by a link to nothing. */
export function freePlace(cwd: string, named = CONTRACT_FILE): string {
  const wanted = resolve(cwd, named);
  if (!statSync(dirname(wanted), { throwIfNoEntry: false })?.isDirectory())
    throw new Refusal(`There is no folder ${dirname(named)}.`, "Check the path given to --contract.");
  const file = join(realpathSync.native(dirname(wanted)), basename(wanted));
  if (lstatSync(file, { throwIfNoEntry: false })) throw taken(file);
  return file;
}

/** The contract is what the parser makes of the text, so nothing is written that a run would refuse to read. */
export function draftContract(answers: Answers, file: string): Draft {
  const text = decodeText(Buffer.from(contractText(answers)));
  return { text, contract: parseContract(text, file, shown(file)) };
}

export function saveDraft({ contract: { file }, text }: Draft): void {
  try {
    writeFileSync(file, text, { flag: "wx" });
  } catch (error) {
    throw codeOf(error) === "EEXIST" ? taken(file) : error;
  }
}
