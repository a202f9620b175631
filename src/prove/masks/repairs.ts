import type { Failure, Loss } from "./state.ts";

/** For each way of losing a status: what happens, and the repair. */
const WORDS: Record<Loss, (detail: string) => [string, string]> = {
  sequence: () => [
    "the commands after it still run, and their status replaces its own",
    "Join the commands with `&&`, start with `set -e`, or exit with the saved status.",
  ],
  exempt: () => [
    "`set -e` does not apply before `&&` or `||`, after `!`, or inside what they test",
    "Put it on a line of its own, or add `|| exit`.",
  ],
  pipe: () => [
    "a pipeline has the status of its last command",
    "Run it in bash after `set -o pipefail`, or write the output to a file.",
  ],
  or: () => ["what follows `||` succeeds in its place", "Remove the `||` part, or end it with `exit 1`."],
  condition: () => [
    "it is only a condition, and the branch for its failure succeeds",
    "End that branch with `exit 1`.",
  ],
  negation: () => ["`!` turns its failure into success", "Remove the `!`."],
  background: () => [
    "it runs in the background, and nothing takes its status",
    'Save `$!` and `wait "$pid"` for each job, or remove the `&`.',
  ],
  substitution: () => [
    "it runs in a substitution, whose status is dropped",
    "Assign it on its own first: `out=$(…) || exit`.",
  ],
  loop: () => ["the loop goes on, and has the status of its last round", "Add `|| exit` to it."],
  trap: () => ["a trap then exits 0", "Remove the trap's `exit`, or save `$?` first and exit with that."],
  ignored: (detail) => [`${detail} has its failure ignored`, `Remove ${detail}.`],
  flag: (detail) => [`\`${detail}\` makes it exit 0 whatever it finds`, `Remove \`${detail}\`.`],
  wrapper: (detail) => [`its status is dropped by ${detail}`, "Start it in a way that hands its status on."],
};

const LOST = "can fail while the check exits 0";

/** Whether the mask drops a program's status, as opposed to running nothing or passing a lenient flag. */
export const losesStatus = ({ message }: { message: string }): boolean =>
  message.includes(LOST) && !message.endsWith("whatever it finds.");

export function explain({ command, loss = "sequence", detail = "" }: Failure): { message: string; repair: string } {
  const [cause, repair] = WORDS[loss](detail);
  return { message: `\`${command}\` ${LOST}: ${cause}.`, repair };
}
