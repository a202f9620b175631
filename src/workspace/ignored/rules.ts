import { dirname, join, resolve } from "node:path";
import { readTextIfPresent } from "../../system/files.ts";
import type { Git } from "../../system/git.ts";
import { STATE_FOLDER } from "../../system/loop-paths.ts";
import { settingsFolders } from "../../system/user-folders.ts";

/** Dependencies and caches, which are nobody's work even where no rule says so. A project's own rules outrank these. */
const NEVER_WORK: string[] =
  "node_modules/ .venv/ __pycache__/ .pytest_cache/ .mypy_cache/ .ruff_cache/ .tox/ .nox/ .DS_Store".split(" ");

export const escapeGlob = (path: string): string => path.replace(/[\\*?[\]]/g, "\\$&");

/** The rules of `folder`'s .gitignore, rewritten to mean the same at the top of the repository. */
function rebased(folder: string, text: string): string[] {
  return text.split("\n").flatMap((line) => {
    if (!line.trim() || line.startsWith("#")) return [];
    if (folder === ".") return [line];
    const [negation, pattern] = line.startsWith("!") ? ["!", line.slice(1)] : ["", line];
    const anchored = pattern.trimEnd().slice(0, -1).includes("/");
    return [`${negation}/${escapeGlob(folder)}/${anchored ? pattern.replace(/^\//, "") : `**/${pattern}`}`];
  });
}

/** The rules that git reads from outside the tree: the user's and the repository's. */
export function outerRules(git: Git): string[] {
  const configured = git.ask(["config", "--type=path", "core.excludesFile"]);
  const user = configured ?? join(settingsFolders().xdg, "git", "ignore");
  const repository = git.run(["rev-parse", "--git-path", "info/exclude"]);
  const files = [user, repository].filter((file) => file !== "" && file !== "/dev/null");
  return [...NEVER_WORK, ...files.flatMap((file) => rebased(".", readTextIfPresent(resolve(git.cwd, file)) ?? ""))];
}

/** The rules of every .gitignore now in the tree, weakest first. */
export function innerRules(git: Git): string[] {
  const skip = [...NEVER_WORK, `${STATE_FOLDER}/`].flatMap((rule) => ["-x", rule]);
  // A .gitignore may ignore itself, and still applies.
  const listing = ["ls-files", "-z", "-c", "-o", "--exclude-standard", ...skip, "-x", "!.gitignore"];
  const files = git.fields([...listing, "--", ":(glob)**/.gitignore"]).sort((a, b) => a.length - b.length);
  const rules = files.flatMap((file) => rebased(dirname(file), readTextIfPresent(join(git.cwd, file)) ?? ""));
  return [...rules, `${STATE_FOLDER}/`];
}
