// The kinds of question. Each refuses on Ctrl-C, and shows a project's text without its control characters.
import * as prompts from "@clack/prompts";
import { Refusal } from "../../system/errors.ts";
import { oneLine, plain } from "../../system/text.ts";

export interface Choice<Value> {
  value: Value;
  label: string;
  hint?: string;
}

export interface Blank {
  /** The answer if the user only presses Enter. Without it, an answer is required. */
  fallback?: string;
  /** What is wrong with an answer, if anything is. */
  problem?(answer: string): string | undefined;
}

const CANCELLED_EXIT = 130;

async function answered<Value>(question: Promise<Value | typeof prompts.CANCEL_SYMBOL>): Promise<Value> {
  const answer = await question;
  if (prompts.isCancel(answer)) throw new Refusal("Cancelled. Nothing was written.", undefined, CANCELLED_EXIT);
  return answer;
}

const optionsOf = <Value>(choices: Choice<Value>[]): Choice<number>[] =>
  choices.map(({ label, hint }, value) => ({ value, label: oneLine(label), hint: hint && oneLine(hint) }));

export const heading = (text: string): void => prompts.log.step(text);
export const tell = (text: string): void => prompts.log.message(plain(text));

export async function askText(message: string, { fallback, problem }: Blank = {}): Promise<string> {
  const validate = (typed = ""): string | undefined => {
    if (typed.trim()) return problem?.(typed.trim());
    return fallback === undefined ? "This needs an answer." : undefined;
  };
  const shown = fallback === undefined ? undefined : oneLine(fallback) || "none";
  const answer = await answered(prompts.text({ message, placeholder: shown, validate }));
  return answer.trim() || (fallback ?? "");
}

/** The first choice is the proposed one. */
export async function askOne<Value>(message: string, choices: Choice<Value>[]): Promise<Value> {
  const index = await answered(prompts.select({ message, options: optionsOf(choices) }));
  return (choices[index] as Choice<Value>).value;
}

export async function askSome<Value>(message: string, choices: Choice<Value>[], ticked: Value[]): Promise<Value[]> {
  if (choices.length === 0) return [];
  const initialValues = choices.flatMap(({ value }, index) => (ticked.includes(value) ? [index] : []));
  const indexes = await answered(
    prompts.multiselect({ message, options: optionsOf(choices), initialValues, required: false }),
  );
  return choices.filter((_, index) => indexes.includes(index)).map(({ value }) => value);
}

export const askYes = (message: string, initialValue: boolean): Promise<boolean> =>
  answered(prompts.confirm({ message, initialValue }));
