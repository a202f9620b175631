import type { Merge } from "../loop/in-copy/merge.ts";
import { counted, firstFew, oneLine, shellWord } from "../system/text.ts";
import { proofLines } from "./review.ts";
import { shortHash } from "./words.ts";

const listed = (paths: string[] = []): string => firstFew(paths, 20, oneLine);

function endingLines({ result, branch, into, commit, commits = 0, conflicts }: Merge): string {
  const merged = `Merged ${counted(commits, "commit")} of ${branch} into ${into}`;
  const mend = `\`git switch ${shellWord(branch)} && git merge ${shellWord(into)}\``;
  const again = "commit, switch back and `proofloop merge`.";
  const endings: Record<Merge["result"], string> = {
    "fast-forward": `${merged}, as a fast-forward to ${shortHash(commit)}.`,
    "merge-commit": `${merged}, with the merge commit ${shortHash(commit)}.`,
    "up-to-date": `${into} already has all the work of ${branch}.`,
    conflict: `Nothing was changed: ${branch} conflicts with ${into} in ${listed(conflicts)}.\nNext: ${mend}, resolve that, ${again}`,
    "uncommitted-conflict": `Nothing was changed: your uncommitted work conflicts with ${branch} in ${listed(conflicts)}.\nNext: Stash or move that work, then \`proofloop merge\`.`,
    red: `Nothing was changed: ${into} would be red with ${branch}.\nNext: \`proofloop run --fresh\` starts again from ${into}. To mend it yourself, ${mend}, make the checks pass, ${again}`,
    "hook-refused": "Nothing was changed: a hook refused the merge commit.\nNext: See to that, then `proofloop merge`.",
  };
  return endings[result];
}

export function mergeText(merge: Merge): string {
  const { merged, proofs = [], committed = [], uncommitted = [], kept, hook, setup, unmet, commits } = merge;
  return [
    proofs.length > 0 && "The merged result:",
    ...proofs.map((proof) => proofLines(proof.criterion ?? `gate ${oneLine(proof.command)}`, proof)),
    !!commits && proofs.length === 0 && "There is no check to run on the merged result.",
    setup && `The set-up \`${setup.command}\` exited ${setup.exit}:\n${setup.excerpt}`,
    hook,
    endingLines(merge),
    committed.length > 0 && `The loop's commits need this work of yours, so it is committed too: ${listed(committed)}.`,
    uncommitted.length > 0 && `This work of yours was kept out of the commits: ${listed(uncommitted)}.`,
    kept && `The merge changed files that you had edited. Your earlier version is kept as ${kept}.`,
    merged && unmet.length > 0 && `Not met yet: ${listed(unmet)}. Go on with \`proofloop run\`.`,
  ]
    .filter(Boolean)
    .join("\n");
}
