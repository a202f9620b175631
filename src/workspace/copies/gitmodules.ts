import { existsSync } from "node:fs";
import { join } from "node:path";
import { Git } from "../../system/git.ts";
import { isBelow, truePath } from "../../system/paths.ts";

/** The paths that the `.gitmodules` in `root` names. */
export function declaredSubmodules(root: string): string[] {
  if (!existsSync(join(root, ".gitmodules"))) return [];
  const listed =
    new Git(root).ask(["config", "-z", "--file", ".gitmodules", "--get-regexp", "^submodule[.].*[.]path$"]) ?? "";
  const paths = listed.split("\0").flatMap((entry) => entry.split("\n")[1] ?? []);
  return paths.filter((path) => isBelow(root, truePath(join(root, path))));
}

/** Those of them that are checked out. */
export const submodulesIn = (root: string): string[] =>
  declaredSubmodules(root).filter((path) => existsSync(join(root, path, ".git")));
