import { delimiter, dirname, join } from "node:path";
import { findUp } from "../files.ts";
import { WINDOWS } from "../runtime.ts";
import { which } from "./which.ts";

/**
 * Git for Windows puts only git on PATH, and shell text, scripts and hooks need its sh and its tools. They go last, so
 * they stand in for nothing. The variable is set anew since a copy of the environment would have it as `Path`.
 */
export function addGitShellToPath(): void {
  if (!WINDOWS) return;
  const git = which("git", process.cwd());
  const root = git && findUp("usr/bin/sh.exe", dirname(git));
  const folders = [process.env.PATH ?? [], root ? [join(root, "bin"), join(root, "usr", "bin")] : []].flat();
  delete process.env.PATH;
  process.env.PATH = [...new Set(folders.flatMap((list) => list.split(delimiter)))].join(delimiter);
}
