import type { Git } from "../system/git.ts";

const MODE_CHANGE = /^:(?:100644 100755|100755 100644) /m;

function withFileMode(git: Git, value: boolean): Git {
  const count = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  return git.with({
    GIT_CONFIG_COUNT: String(count + 1),
    [`GIT_CONFIG_KEY_${count}`]: "core.fileMode",
    [`GIT_CONFIG_VALUE_${count}`]: String(value),
  });
}

/**
 * A git that sees a chmod, whatever `core.fileMode` is or becomes. That setting is obeyed only where it is needed: where
 * the modes on disk are those of neither the checked-out commit nor the tree `known`.
 */
export function seeingModes(git: Git, known: string | undefined): Git {
  const seeing = withFileMode(git, true);
  if (git.ask(["config", "--type=bool", "core.fileMode"]) !== "false") return seeing;
  const agrees = (tree: string): boolean => {
    const changes = seeing.ask(["diff-index", "--raw", tree, "--"]);
    return changes !== undefined && !MODE_CHANGE.test(changes);
  };
  return process.platform !== "win32" && ["HEAD", known ?? "HEAD"].some(agrees) ? seeing : git;
}
