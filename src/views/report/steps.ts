// One event as one step of the timeline.

import { gravestFirst } from "../../agents/reply.ts";
import { costOfCall } from "../../ledger/cost.ts";
import type { EventType, LedgerEvent, Verdict } from "../../ledger/events.ts";
import type { State } from "../../ledger/state.ts";
import { formatDuration } from "../../system/duration.ts";
import { clip, oneLine, plain } from "../../system/text.ts";
import { newsIn, partsOf, saidIn } from "../event-lines.ts";
import { row } from "../rows.ts";
import { callerOf, changeWords, HEADLINES, proofWords } from "../words.ts";
import { priceWords } from "./cost.ts";
import { REASONS, type Tone, VERDICTS } from "./labels.ts";

const TEXT_LIMIT = 2000;
const ITEMS_KEPT = 12;

/** What a checker did and found. */
export interface Reasoning extends Pick<Verdict, "evidence" | "findings"> {
  leftOut: number;
}

export interface Step {
  label: string;
  tone: Tone;
  text: string;
  /** What an agent said of its own work, which is no evidence. */
  said?: string;
  output?: string;
  reasoning?: Reasoning;
  /** Not worth a place in the chapter's gist. */
  routine?: true;
}

export function reasoningOf({ evidence, findings }: Pick<Verdict, "evidence" | "findings">): Reasoning {
  const short = (text: string): string => oneLine(text, 600);
  return {
    evidence: evidence
      .slice(0, ITEMS_KEPT)
      .map(({ action, observed }) => ({ action: short(action), observed: short(observed) })),
    findings: gravestFirst(findings)
      .slice(0, ITEMS_KEPT)
      .map((finding) => ({ ...finding, summary: short(finding.summary) })),
    leftOut: Math.max(0, evidence.length - ITEMS_KEPT) + Math.max(0, findings.length - ITEMS_KEPT),
  };
}

export const outputOf = (text: string | undefined): string | undefined => (text ? clip(text, TEXT_LIMIT) : undefined);

const step = (label: string, tone: Tone, text: string, more: Partial<Step> = {}): Step => ({
  label,
  tone,
  text: clip(text, TEXT_LIMIT),
  ...more,
});

/** An event in the words that the terminal has for it. */
function asInTerminal(event: LedgerEvent, state: State, tone: Tone = "plain"): Step | undefined {
  const [part] = partsOf(event, state);
  if (!part) return undefined;
  const { label, text } = typeof part === "string" ? row("run", part) : part;
  return step(label, tone, plain(text).trim());
}

const nothing = (): undefined => undefined;

type Rules = { [T in EventType]?: (event: LedgerEvent<T>, state: State) => Step | undefined };

const RULES: Rules = {
  "campaign-started": nothing,
  "iteration-started": nothing,
  "iteration-ended": nothing,
  "crew-started": nothing,
  "call-started": nothing,
  tool: nothing,
  "run-started": () => step("run", "plain", "Started.", { routine: true }),
  "run-refused": ({ detail }) => step("refused", "bad", detail),
  "run-ended": ({ reason, detail }) => step("ended", REASONS[reason].tone, `${HEADLINES[reason]}\n${detail}`),
  "call-ended"(event, state) {
    const { role, ended, exit, failure, durationMs = 0, usage } = event;
    if (ended !== "exited" || exit !== 0 || failure) return asInTerminal(event, state, "warn");
    return step(
      callerOf(state.endedCall ?? { role }),
      "plain",
      `Worked for ${formatDuration(durationMs)}, ${priceWords(costOfCall(usage))}.`,
      {
        routine: true,
      },
    );
  },
  attempt: (event) => step("changed", "plain", changeWords(event, 300), { said: saidIn(event) }),
  proof: (proof) =>
    step(
      proof.measured ? "figure" : proof.gate === undefined ? "check" : "gate",
      proof.green ? "good" : proof.measured?.values.length ? "plain" : "bad",
      `${proof.criterion ?? `\`${oneLine(proof.command)}\``}: ${proofWords(proof)}${proof.note ? `\n${proof.note}` : ""}`,
      { output: proof.green ? undefined : outputOf(proof.excerpt), routine: true },
    ),
  compared: (event, state) => asInTerminal(event, state, event.result === "gain" ? "good" : "warn"),
  "set-aside": ({ summary, cause }) => step("set aside", cause === "no-gain" ? "plain" : "bad", summary),
  copied(event, state) {
    const told = asInTerminal(event, state);
    return told && { ...told, routine: true };
  },
  "left-out": (event, state) => asInTerminal(event, state, "warn"),
  "contract-edited": (event, state) => asInTerminal(event, state, "warn"),
  "checkout-detached": (event, state) => asInTerminal(event, state, "warn"),
  shelved: (event, state) => asInTerminal(event, state, "warn"),
  remarks(event, state) {
    const { remarks, watch } = newsIn(event, state);
    const text = [...remarks, ...(watch ? [watch.summary] : [])].join("\n");
    return text ? step("guard", remarks.length > 0 || watch?.result !== "red" ? "warn" : "good", text) : undefined;
  },
  verdict: (event) =>
    step("verdict", VERDICTS[event.verdict].tone, `${event.verdict} on ${event.criterion}`, {
      reasoning: reasoningOf(event),
    }),
  ruling: (event, state) => asInTerminal(event, state, event.ruling === "allow" ? "good" : "bad"),
  allowed: (event, state) => asInTerminal(event, state, "warn"),
  escalated: (event, state) => asInTerminal(event, state, "warn"),
  "verdict-void": (event, state) => asInTerminal(event, state, "warn"),
  answered: ({ criterion, text }) => step("answer", "plain", `${text} (on ${criterion})`),
  parked: ({ question }) => step("parked", "ask", question),
  landed: (event, state) => asInTerminal(event, state, "good"),
  "land-refused": ({ summary }) => step("hook", "bad", "Refused the commit.", { output: outputOf(summary) }),
  "ledger-restored": (event, state) => asInTerminal(event, state, "warn"),
};

/** `state` is the one after the event. */
export function stepOf(event: LedgerEvent, state: State): Step | undefined {
  const rule = RULES[event.type] as ((event: LedgerEvent, state: State) => Step | undefined) | undefined;
  return (rule ?? asInTerminal)(event, state);
}
