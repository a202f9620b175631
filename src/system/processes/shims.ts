import { realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { isFile, readText } from "../files.ts";
import { WINDOWS } from "../runtime.ts";

/** How the batch files of npm, pnpm and Yarn name a package's script, from their own folder. */
const SCRIPT = /"%(?:dp0%|~dp0)\\(\.\.\\[^"]+)"/;

/** The file that an installed program stands for. On Windows a package manager writes a batch file, not a link. */
export function fileBehind(program: string): string {
  const named = WINDOWS && program.endsWith(".cmd") ? SCRIPT.exec(readText(program))?.[1] : undefined;
  const script = named && resolve(dirname(program), named);
  return realpathSync(script && isFile(script) ? script : program);
}
