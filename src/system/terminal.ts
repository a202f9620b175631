import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { type Env, WINDOWS } from "./runtime.ts";

const isOn = (value: string | undefined): boolean => !!value && value !== "0" && value !== "false";

/** What may be sent to an output besides plain lines. Pure. */
export function abilitiesOf(isTerminal: boolean, env: Env): { redraw: boolean; colour: boolean } {
  const redraw = isTerminal && env.TERM !== "dumb" && !isOn(env.CI);
  return { redraw, colour: !env.NO_COLOR && (env.FORCE_COLOR ? isOn(env.FORCE_COLOR) : redraw) };
}

/** Whether the locale names a character set other than UTF-8. Containers name none, on terminals that have it. Pure. */
export function lacksUnicode(env: Env): boolean {
  const locale = env.LC_ALL || env.LC_CTYPE || env.LANG;
  return !!locale && /^(?:C|POSIX)$|\.(?!utf-?8)/i.test(locale);
}

/**
 * Keeps the terminal's keys from a child that this process waits for. Ctrl-C would fail the child, and Ctrl-Z would stop it
 * alone and hang the terminal, since a waiting process handles no signal.
 */
export const OFF_TERMINAL: object = { detached: !WINDOWS };

/** This process's group, and the one that has its terminal. */
function groups(): number[] {
  if (process.platform !== "linux") {
    const { stdout } = spawnSync("ps", ["-o", "pgid=,tpgid=", "-p", `${process.pid}`], {
      ...OFF_TERMINAL,
      encoding: "utf8",
    });
    return (stdout ?? "").trim().split(/\s+/).map(Number);
  }
  const stat = readFileSync("/proc/self/stat", "latin1");
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return [Number(fields[2]), Number(fields[5])];
}

/** Whether the terminal belongs to another job, as after `&` or `bg`. */
export function isInBackground(): boolean {
  const [own, foreground = 0] = WINDOWS ? [] : groups();
  return foreground > 0 && foreground !== own;
}
