// Keeps a panel below whatever is printed. Between two writes the terminal is in no special mode, and the cursor rests on
// the blank line above the panel. So nothing is left to restore after a kill, and however a resize has rewrapped the
// panel, all of it is below the cursor and the log is above.
import { onSuspension } from "../../system/processes/suspension.ts";
import { isInBackground } from "../../system/terminal.ts";
import type { Size } from "../../views/live/panel.ts";
import { frameLines, write } from "../output.ts";

/** The terminal shows the whole write at once, and no cursor on its way. */
const atOnce = (text: string): string => `\x1b[?2026h\x1b[?25l${text}\x1b[?25h\x1b[?2026l`;
/** It clears from the second column, since tmux takes a clear from the screen's corner as a request to save the screen. */
const ERASE = "\r\x1b[2K\x1b[2G\x1b[J\r";

/** Over the panel that is there. Wrapping is off, in case the terminal takes a character to be wider than we do. */
const drawing = (panel: string[]): string =>
  panel.length === 0
    ? ERASE
    : `\x1b[?7l\r\x1b[K${panel.map((line) => `\r\n${line}\x1b[K`).join("")}\x1b[J\x1b[?7h\x1b[${panel.length}A\r`;

export const terminalSize = (): Size => ({ columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 });

export interface Screen {
  /** Draws the panel again, if it has changed. */
  refresh(): void;
  close(): void;
}

export function openScreen(panelFor: (size: Size) => string[]): Screen {
  let [shown, away] = [[] as string[], isInBackground()];
  const next = (): string[] => (away ? [] : panelFor(terminalSize()));

  function refresh(): void {
    // `fg` sends no signal to a job that is already running.
    away &&= isInBackground();
    const panel = next();
    if (panel.join("\n") !== shown.join("\n")) write(process.stdout, atOnce(drawing(panel)));
    shown = panel;
  }
  function erase(): void {
    if (shown.length > 0) write(process.stdout, ERASE);
    shown = [];
  }
  /** A line only moves the panel down. Laying it out is left to `refresh`, so that a quick run does not pay for it. */
  function framed(lines: string, panel = shown): string {
    const before = shown.length > 0 ? ERASE : "";
    shown = panel;
    return shown.length > 0 ? atOnce(before + lines + drawing(shown)) : before + lines;
  }
  const resize = (): void => void (away || write(process.stdout, framed("", next())));
  const leave = (): void => {
    // A launcher in between stops first, and the cursor may be at the shell's prompt by now.
    if (shown.length > 0) write(process.stdout, isInBackground() ? "\x1b[J" : ERASE);
    [shown, away] = [[], true];
  };

  frameLines(framed);
  const release = onSuspension({ before: leave, after() {} });
  // After a SIGSTOP, which gives no warning, the shell has written below the panel.
  function forget(): void {
    [shown, away] = [[], true];
  }
  process.on("SIGCONT", forget);
  process.stdout.on("resize", resize);
  process.on("exit", erase);
  return {
    refresh,
    close() {
      erase();
      frameLines(undefined);
      release();
      process.off("SIGCONT", forget);
      process.stdout.off("resize", resize);
      process.off("exit", erase);
    },
  };
}
