import { accessSync, constants, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { type Env, WINDOWS } from "./runtime.ts";

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The file that starting `program` in `cwd` would run. */
export function which(program: string, cwd: string, env: Env = process.env): string | undefined {
  const isPath = program.includes("/") || (WINDOWS && program.includes("\\"));
  const folders = isPath ? [""] : (env.PATH ?? env.Path ?? "").split(delimiter).filter(Boolean);
  const endings = WINDOWS ? [...(env.PATHEXT ?? ".COM;.EXE;.BAT;.CMD").split(";"), ""] : [""];
  for (const folder of folders) {
    const found = endings.map((ending) => resolve(cwd, folder, program + ending)).find(isProgram);
    if (found) return found;
  }
  return undefined;
}
