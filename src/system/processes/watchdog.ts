import { spawn } from "node:child_process";
import type { Writable } from "node:stream";
import { MARK_VARIABLE } from "./descendants.ts";

/** Starts the mark of every process that this one supervises. */
export const OWN_MARK: string = crypto.randomUUID();

// Reads the list of live process groups until its input closes, which the kernel does however this process dies.
const SCRIPT = `
read -r mark
while read -r line; do groups=$line; done
[ -n "$groups" ] || exit 0
marked() { grep -ls "${MARK_VARIABLE}=.*$mark" /proc/[0-9]*/environ | cut -d/ -f3; }
for signal in TERM CONT 0 0 0 0 0 KILL KILL; do
  alive=
  for target in $groups $(marked); do kill -s $signal -- $target && alive=1; done
  [ -n "$alive" ] || exit 0
  [ $signal != 0 ] || sleep 1
done`;

const groups = new Set<number>();
let input: Writable | undefined;

function start(): Writable {
  const child = spawn("/bin/sh", ["-c", SCRIPT], { detached: true, cwd: "/", stdio: ["pipe", "ignore", "ignore"] });
  child.on("error", () => {}).unref();
  child.stdin.on("error", () => {}).write(`${OWN_MARK}\n`);
  return child.stdin;
}

/** Has the process group `leader` and all marked processes ended if this process dies first. Returns the undo. */
export function watch(leader: number): () => void {
  const report = (): void => {
    input ??= start();
    input.write(`${[...groups].map((group) => -group).join(" ")}\n`);
  };
  groups.add(leader);
  report();
  return () => {
    groups.delete(leader);
    report();
  };
}
