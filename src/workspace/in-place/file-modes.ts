import type { Git } from "../../system/git.ts";
import { settingsEnv } from "../../system/git-settings.ts";
import { HAS_RUN_BIT } from "../../system/runtime.ts";

const MODE_CHANGE = /^:(?:100644 100755|100755 100644) /m;

/**
 * A git that sees a chmod, whatever `core.fileMode` is or becomes. That setting is obeyed only where it is needed: where
 * the modes on disk are those of neither the checked-out commit nor the tree `known`.
 */
export function seeingModes(git: Git, known: string | undefined): Git {
  const seeing = git.with(settingsEnv([["core.fileMode", "true"]]));
  if (git.ask(["config", "--type=bool", "core.fileMode"]) !== "false") return seeing;
  const agrees = (tree: string): boolean => {
    const changes = seeing.ask(["diff-index", "--raw", tree, "--"]);
    return changes !== undefined && !MODE_CHANGE.test(changes);
  };
  return HAS_RUN_BIT && ["HEAD", known ?? "HEAD"].some(agrees) ? seeing : git;
}
