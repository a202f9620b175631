// How `run` and `status --watch` show a run: above a panel on a terminal, and elsewhere with a heartbeat.

import { type Activity, readActivity } from "../../agents/activity.ts";
import type { LedgerEvent } from "../../ledger/events.ts";
import type { State } from "../../ledger/state.ts";
import type { Paths } from "../../system/loop-paths.ts";
import { abilitiesOf, lacksUnicode } from "../../system/terminal.ts";
import { heartbeatText } from "../../views/live/now.ts";
import { print, printPainted } from "../output.ts";
import { durationFlag } from "../values.ts";

export interface Display {
  /** `text` is the event in words, if it has any. */
  event(event: LedgerEvent, text: string | undefined): void;
  close(): void;
}

/** The run that is shown. */
export interface Source {
  state(): State;
  paths(): Paths;
}

const HEARTBEAT_MS = 30_000;
const TICK_MS = 250;

export const heartbeatMs = (): number =>
  durationFlag("PROOFLOOP_HEARTBEAT", process.env.PROOFLOOP_HEARTBEAT || undefined) ?? HEARTBEAT_MS;

function activityOf({ state, paths }: Source): Activity {
  try {
    return readActivity(paths(), state());
  } catch {
    // An agent may have broken the repository. The run says so, and its view must not end it first.
    return { calls: {} };
  }
}

type Show = (event: LedgerEvent, text: string) => void;

async function painter(colour: boolean, columns: () => number): Promise<Show> {
  const [{ logLines }, { paint }] = await Promise.all([
    import("../../views/live/log.ts"),
    import("../../views/live/paint.ts"),
  ]);
  return (event, text) => printPainted(logLines(event, text, columns()).map((line) => paint(line, colour)));
}

function withHeartbeat(source: Source, show: Show): Display {
  const timer = setInterval(
    () => {
      if (source.state().run)
        print(heartbeatText({ state: source.state(), activity: activityOf(source), now: Date.now() }));
    },
    Math.min(heartbeatMs(), 2 ** 31 - 1),
  );
  return {
    event(event, text) {
      if (!text) return;
      show(event, text);
      timer.refresh();
    },
    close: () => clearInterval(timer),
  };
}

async function withPanel(source: Source, colour: boolean): Promise<Display> {
  const [{ openScreen, terminalSize }, { panelLines }, { inAscii, paint }] = await Promise.all([
    import("./screen.ts"),
    import("../../views/live/panel.ts"),
    import("../../views/live/paint.ts"),
  ]);
  const show = await painter(colour, () => terminalSize().columns);
  let activity: Activity = { calls: {} };
  const ascii = lacksUnicode(process.env);
  const screen = openScreen((size) =>
    panelLines({ state: source.state(), activity, now: Date.now() }, size).map((line) =>
      paint(ascii ? inAscii(line) : line, colour),
    ),
  );
  const timer = setInterval(() => {
    if (source.state().run) activity = activityOf(source);
    screen.refresh();
  }, TICK_MS);
  return {
    event(event, text) {
      activity.step = undefined;
      // The panel of a run that is over must not come back below its ending.
      if (!source.state().run) screen.refresh();
      if (text) show(event, text);
    },
    close() {
      clearInterval(timer);
      screen.close();
    },
  };
}

export async function openDisplay(source: Source): Promise<Display> {
  const { redraw, colour } = abilitiesOf(process.stdout.isTTY === true, process.env);
  if (redraw) return withPanel(source, colour);
  return withHeartbeat(
    source,
    colour ? await painter(true, () => Number.POSITIVE_INFINITY) : (_event, text) => print(text),
  );
}
