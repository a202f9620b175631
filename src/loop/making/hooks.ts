// The project's commit hooks, which a maker that works in place may neither edit nor turn off.

import { basename, dirname, join, resolve } from "node:path";
import type { Violation } from "../../ledger/events.ts";
import { entriesIn, isFile, readTextIfPresent, writeWhole } from "../../system/files.ts";
import type { Git } from "../../system/git.ts";

const hooksSetting = (git: Git): string => git.ask(["config", "--local", "core.hooksPath"]) ?? "";

/** The hooks that a commit would run. */
export function hookFiles(git: Git): string[] {
  const folder = resolve(git.cwd, hooksSetting(git) || join(git.folder({ shared: true }), "hooks"));
  // Husky keeps stubs in .husky/_, and the hooks themselves one folder up.
  const files = [...entriesIn(folder), ...(basename(folder) === "_" ? entriesIn(dirname(folder)) : [])];
  return files.filter(
    (file) => isFile(file) && /^(?:pre-commit|(?:prepare-)?commit-msg|pre-push)$/.test(basename(file)),
  );
}

const settingFile = (vault: string): string => join(vault, "sealed-hooks.json");

/** `occasion` names the maker's turn. */
export function backUpHooksSetting(git: Git, vault: string, occasion: string, hooks: string[]): void {
  writeWhole(settingFile(vault), JSON.stringify(hooks.length > 0 ? { occasion, setting: hooksSetting(git) } : {}));
}

export function restoreHooksSetting(git: Git, vault: string, now: string): Violation[] {
  const { occasion, setting = "" }: Record<string, string> = JSON.parse(readTextIfPresent(settingFile(vault)) ?? "{}");
  if (occasion !== now || hooksSetting(git) === setting) return [];
  git.run(["config", "--local", ...(setting ? ["core.hooksPath", setting] : ["--unset-all", "core.hooksPath"])]);
  return [{ rule: "hooks-off", paths: [] }];
}
