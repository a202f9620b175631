// What a watch tells a person, or a program.
import type { LedgerEvent } from "../../ledger/events.ts";
import { emptyState } from "../../ledger/state.ts";
import { describeEvent } from "../../views/event-lines.ts";
import { forContract } from "../../views/named-contract.ts";
import { type StatusReport, statusReport } from "../../views/status.ts";
import { stateText, statusText } from "../../views/status-text.ts";
import { livenessOf } from "../liveness.ts";
import { print, printJson } from "../output.ts";
import { heartbeatMs, openDisplay, type Source } from "./display.ts";

export interface Audience {
  /** A run is live, or else is waited for. */
  begin(live: boolean): void;
  event(event: LedgerEvent): void;
  /** Time passes in a live run. */
  tick(): void;
  /** No event names the ending: the run died, was refused or was over before. Returns the exit code. */
  end(): 0;
  /** The watch ends before the run does. */
  leave(live: boolean): void;
  close(): void;
}

export async function textAudience({ state, paths }: Source, contract: string | undefined): Promise<Audience> {
  // To the ledger, a run that died looks like one that is live.
  let live = false;
  const display = await openDisplay({ state: () => (live ? state() : emptyState()), paths });
  const status = (): string => forContract(statusText(state(), livenessOf(paths(), state())), contract);
  return {
    begin(isLive) {
      live = isLive;
      print(
        live
          ? `Watching. Ctrl-C leaves the run alone.\n${stateText(state(), livenessOf(paths(), state()))}\n`
          : "No run is live. Waiting for one; Ctrl-C gives up.",
      );
    },
    event(event) {
      live ||= event.type === "run-started";
      const text = describeEvent(event, state());
      display.event(event, text && event.type === "run-ended" ? forContract(text, contract) : text);
    },
    tick() {},
    end() {
      const lead = live ? "\n" : "";
      live = false;
      print(lead + status());
      return 0;
    },
    leave(wasLive) {
      live = false;
      if (wasLive) print(forContract("The run goes on. End it with `proofloop stop`.", contract));
    },
    close: display.close,
  };
}

const withoutClocks = (report: StatusReport): string =>
  JSON.stringify(report, (key, value) => (key === "elapsedMs" ? undefined : value));

/** A status whenever it has changed, and at every heartbeat. */
export function jsonAudience({ state, paths }: Source): Audience {
  const heartbeat = heartbeatMs();
  let [last, lastAt] = ["", 0];
  function tell(always: boolean): void {
    // Whether a run that was live has died is for the watch to say: it may have ended since the ledger was read.
    const liveness = livenessOf(paths(), state());
    if (!always && !liveness.running) return;
    const report = statusReport(paths().name, state(), liveness);
    const news = withoutClocks(report);
    if (!always && news === last && Date.now() - lastAt < heartbeat) return;
    [last, lastAt] = [news, Date.now()];
    printJson(report);
  }
  return {
    begin: () => tell(true),
    event: ({ type }) => void (type === "run-ended" && tell(true)),
    tick: () => tell(false),
    end() {
      tell(true);
      return 0;
    },
    leave() {},
    close() {},
  };
}
