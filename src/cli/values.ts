import { DURATION_HINT, parseDuration } from "../system/duration.ts";
import { Refusal } from "../system/errors.ts";

export function countFlag(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new Refusal(`${flag} must be a whole number above 0, not "${text}".`);
}

export function durationFlag(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const ms = parseDuration(text);
  if (ms === undefined) throw new Refusal(`${flag} must be a duration, not "${text}".`, DURATION_HINT);
  return ms;
}

const OPERATOR_TEXT_LIMIT = 4000;

/** The words of `steer` or `answer`, which go into prompts whole. */
export function operatorText(words: string[]): string {
  const text = words.join(" ").trim();
  if (text && text.length <= OPERATOR_TEXT_LIMIT) return text;
  throw new Refusal(
    `The text must have 1 to ${OPERATOR_TEXT_LIMIT} characters, and has ${text.length}.`,
    "Longer advice belongs in STEERING.md.",
  );
}
