import { relative } from "node:path";
import { Refusal } from "../system/errors.ts";
import { readUtf8 } from "../system/files.ts";
import { CONTRACT_FILE, findContract } from "./find.ts";
import { parseContract } from "./parse.ts";
import type { Contract } from "./schema.ts";

const LIMIT = 1 << 20;

export function readContract(file: string): Contract {
  const shownAs = relative(process.cwd(), file);
  return parseContract(readUtf8(file, LIMIT, shownAs), file, shownAs);
}

export function loadContract(cwd: string, named?: string): Contract {
  const file = findContract(cwd, named);
  if (file) return readContract(file);
  throw new Refusal(
    `There is no ${CONTRACT_FILE} in ${cwd} or above.`,
    'Write one with `proofloop init`, go without by `proofloop run --goal "TEXT"`, or name a file with --contract.',
  );
}
