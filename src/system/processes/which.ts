import { accessSync, constants, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { type Env, WINDOWS } from "../runtime.ts";

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Whether `program` names a file, and is not looked for on PATH. */
export const isPath = (program: string): boolean => program.includes("/") || (WINDOWS && program.includes("\\"));

/** Windows allows quotes around a folder. */
const foldersOn = (path: string): string[] =>
  (WINDOWS ? path.replaceAll('"', "") : path).split(delimiter).filter(Boolean);

/** The file that starting `program` in `cwd` would run. */
export function which(program: string, cwd: string, env: Env = process.env): string | undefined {
  const folders = isPath(program) ? [""] : foldersOn(env.PATH ?? env.Path ?? "");
  const endings = WINDOWS ? [...(env.PATHEXT ?? ".COM;.EXE;.BAT;.CMD").toLowerCase().split(";"), ""] : [""];
  for (const folder of folders) {
    const found = endings.map((ending) => resolve(cwd, folder, program + ending)).find(isProgram);
    if (found) return found;
  }
  return undefined;
}
