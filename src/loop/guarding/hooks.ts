// The project's commit hooks, which a maker may neither edit nor turn off.

import { basename, dirname, join, resolve } from "node:path";
import { entriesIn, isFile, readTextIfPresent, writeWhole } from "../../system/files.ts";
import type { Run } from "../context.ts";

const hooksSetting = ({ workspace }: Run): string => workspace.git.ask(["config", "--local", "core.hooksPath"]) ?? "";

/** The hooks that a commit would run. */
export function hookFiles(run: Run): string[] {
  const { git } = run.workspace;
  if (!run.paths.repository) return [];
  const folder = resolve(git.cwd, hooksSetting(run) || join(git.folder({ shared: true }), "hooks"));
  // Husky keeps stubs in .husky/_, and the hooks themselves one folder up.
  const files = [...entriesIn(folder), ...(basename(folder) === "_" ? entriesIn(dirname(folder)) : [])];
  return files.filter(
    (file) => isFile(file) && /^(?:pre-commit|(?:prepare-)?commit-msg|pre-push)$/.test(basename(file)),
  );
}

const settingFile = ({ paths }: Run): string => join(paths.vault, "sealed-hooks.json");

/** `occasion` names the maker's call. */
export function sealHooksSetting(run: Run, occasion: string, hooks: string[]): void {
  writeWhole(settingFile(run), JSON.stringify(hooks.length > 0 ? { occasion, setting: hooksSetting(run) } : {}));
}

export function mendHooksSetting(run: Run, now: string): string[] {
  const { occasion, setting = "" }: Record<string, string> = JSON.parse(readTextIfPresent(settingFile(run)) ?? "{}");
  if (occasion !== now || hooksSetting(run) === setting) return [];
  run.workspace.git.run([
    "config",
    "--local",
    ...(setting ? ["core.hooksPath", setting] : ["--unset-all", "core.hooksPath"]),
  ]);
  return ["git's core.hooksPath was changed, which turns the project's hooks off. It has been put back."];
}
