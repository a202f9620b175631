import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { AgentHost, CommandResult } from "proofloop/sdk";

const TIME_MS = 60_000;
const [NO_MATCH, FATAL] = [1, 128];

/** Searches with git, which is the one program that is sure to be there. */
export async function search(
  host: Pick<AgentHost, "run">,
  directory: string,
  pattern: string,
  path: string,
): Promise<CommandResult> {
  const grep = async (...flags: string[]): Promise<CommandResult> => {
    const start = ["git", "-c", "core.quotePath=false", "grep", "--no-index", "--no-color", "-nI", ...flags];
    const run = (syntax: string) => host.run([...start, syntax, "-e", pattern, "--", path], TIME_MS);
    // Models write \d and the like, which only Perl's syntax has. Not every git is built with it.
    const result = await run("-P");
    return result.code === FATAL ? run("-E") : result;
  };
  const result = await grep("--exclude-standard");
  const place = resolve(directory, path);
  if (result.code !== NO_MATCH || place === resolve(directory) || /[*?[]/.test(path)) return result;
  if (!existsSync(place)) throw new Error(`There is no ${path}. Read its folder to see what is there.`);
  // It may be one that git ignores, such as a library's folder.
  return grep();
}
