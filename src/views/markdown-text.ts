// Other people's text in Markdown, as GitHub reads it.

import { fenced, oneLine, plain } from "../system/text.ts";
import type { Markup } from "./markup.ts";
import { type Template, templateOf, trusted } from "./markup.ts";

export type Markdown = Markup<"markdown">;

/** GitHub makes mentions, links, references and formulas of these after it has read backslashes. Only code is spared. */
const ACTIVE = /@|:\/\/|www\.|mailto:|xmpp:|#\d|\bgh-\d|\$(?!\d)/i;

function codeSpan(text: string): string {
  if (!text.trim()) return text;
  const ticks = "`".repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return ticks.length > 1 ? `${ticks} ${text} ${ticks}` : `${ticks}${text}${ticks}`;
}

/** A bar ends a table's cell even in code, so it goes between two spans. */
const codeSpans = (text: string): string => text.split("|").map(codeSpan).join("\\|");

/** Someone's text on one line, where it cannot become markup. What they put between backticks stays code. */
export function inline(text: string): string {
  const pieces: { text: string; code: boolean }[] = [];
  for (const [word, quoted] of oneLine(text, 2000).matchAll(/`([^`]+)`|[^ `]+|./g)) {
    const [code, last] = [quoted !== undefined || ACTIVE.test(word), pieces.at(-1)];
    // Two spans that touch would read as one with backticks in it.
    if (last?.code === code) last.text += quoted ?? word;
    else pieces.push({ text: quoted ?? word, code });
  }
  return pieces
    .map(({ text, code }) => (code ? codeSpans(text) : text.replace(/[\\`*_[\]<>|&~#]/g, "\\$&")))
    .join("")
    .trim()
    .replace(/^[-+=:]/, "\\$&")
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2");
}

export const md: Template<"markdown"> = templateOf("markdown", inline);

/** Code within a line, outside a table. Leave a space or a word on both sides of it. */
export const code = (text: string): Markdown => trusted("markdown", codeSpan(oneLine(text, 2000)));

/** A code block, which must start a line outside any list. */
export const block = (text: string, language?: "diff" | "sh"): Markdown =>
  trusted("markdown", `${fenced(plain(text), language)}\n\n`);
