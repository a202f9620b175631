// What a reader wants first: how it ended, what is asked of them, and what to type.

import { criterionStates, parkedAmong } from "../../ledger/criterion-state.ts";
import type { Question } from "../../ledger/events.ts";
import type { State } from "../../ledger/state.ts";
import { clip, shellWord } from "../../system/text.ts";
import { commandFor, forContract } from "../named-contract.ts";
import { outlook, SEE_REPORT } from "../next-steps.ts";
import type { Liveness } from "../status.ts";
import { HEADLINES } from "../words.ts";
import { type Label, REASONS } from "./labels.ts";

export interface Summary {
  label: Label;
  headline: string;
  detail: string;
  /** Commands stand between backticks. */
  next: string;
}

export interface OpenQuestion extends Pick<Question, "question" | "by"> {
  criterion: string;
  options: { text: string; command: string }[];
  /** For a reply in words. */
  command: string;
}

export function summaryOf(state: State, liveness: Liveness, contract: string | undefined): Summary {
  const [now, advice] = outlook(state, liveness);
  const { ending, run, refusal, campaign } = state;
  const next = forContract(advice.replace(SEE_REPORT, "").trim() || "Nothing waits for you.", contract);
  const summary = (label: Label, headline: string, detail = ""): Summary => ({
    label,
    headline,
    detail: clip(detail, 4000),
    next,
  });
  if (liveness.running)
    return summary({ text: "Running", tone: "plain" }, now, "This is the campaign so far. The page does not update.");
  if (liveness.stopRequest) return summary(REASONS.stopped, HEADLINES.stopped, liveness.stopRequest);
  if (ending) {
    // The questions have a place of their own.
    const asked = questionsOf(state, contract).slice(0, 100);
    const detail = asked.reduce(
      (rest, { criterion, question }) => rest.replace(`${criterion}: ${question}`, ""),
      ending.detail,
    );
    return summary(REASONS[ending.reason], HEADLINES[ending.reason], forContract(detail.trim(), contract));
  }
  if (refusal) return summary({ text: "Refused", tone: "bad" }, "The last run was refused.", refusal);
  if (run) return summary({ text: "Crashed", tone: "bad" }, now);
  return summary({ text: campaign ? "Paused" : "Not started", tone: "plain" }, now);
}

export const questionsOf = (state: State, contract: string | undefined): OpenQuestion[] =>
  parkedAmong(criterionStates(state)).map(({ criterion, question, by, options: offered }) => {
    const answer = (reply: string): string => `${commandFor("answer", contract)} ${shellWord(criterion)} ${reply}`;
    const options = offered.map((text, index) => {
      const number = String(index + 1);
      // `answer` takes a number for itself where it is one of the options.
      return { text, command: answer(offered.includes(number) ? shellWord(text) : number) };
    });
    return { criterion, question, by, options, command: answer('"your reply"') };
  });
