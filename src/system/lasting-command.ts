// How a file that outlives this process, such as a schedule or a hook, names this program.
import { realpathSync } from "node:fs";
import { delimiter, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { which } from "./processes/which.ts";
import { selfCommand } from "./runtime.ts";

/** By its full path. In an installed package that is the launcher, which finds Bun wherever an update puts it. */
export function lastingCommand(): string[] {
  const self = selfCommand();
  const isPackage = self.length > 1 && !process.versions.deno && self.at(-1)?.includes(`${sep}node_modules${sep}`);
  return isPackage ? [fileURLToPath(new URL("../../bin/proofloop", import.meta.url))] : self;
}

/** The file that the bare name starts, leaving out the folders that npm and npx put on the PATH for one command. */
export function onLastingPath(project: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const PATH = folders.filter((folder) => !folder.endsWith(`node_modules${sep}.bin`)).join(delimiter);
  const found = which("proofloop", project, { ...process.env, PATH });
  return found && realpathSync(found);
}
