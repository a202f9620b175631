// The small pieces that every section of the page uses.
import { counted } from "../../../system/text.ts";
import { type Html, html, type Part } from "../../markup.ts";
import { type Label, SIGNS, type Tone } from "../labels.ts";
import { findingKind } from "../phrases.ts";
import type { Reasoning } from "../steps.ts";

export type Content = Part<"html">;

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

/** Lets `text`, shown as `content`, run in its own direction. Otherwise a Latin word would swap an Arabic sentence's halves. */
export const directed = (text: string, content: Content = text): Html =>
  RIGHT_TO_LEFT.test(text) ? html`<bdi>${content}</bdi>` : html`${content}`;

/** Text in which backticks mark code. */
export const prose = (text: string): Html =>
  directed(
    text,
    text.split(/`([^`\n]+)`/).map((piece, index) => (index % 2 ? html`<code>${piece}</code>` : piece)),
  );

export const sign = (tone: Tone): Html => html`<span class="sign ${tone}" aria-hidden="true">${SIGNS[tone]}</span>`;

export const badge = ({ text, tone }: Label): Html =>
  html`<span class="badge ${tone}"><span aria-hidden="true">${SIGNS[tone]}</span> ${text}</span>`;

/** One click selects it. */
export const command = (text: string): Html => html`<code class="command">${text}</code>`;

export const leftOut = (count: number, noun: string, plural?: string): Content =>
  count > 0 && html`<p class="omitted">${counted(count, noun, plural)} left out.</p>`;

export const output = (title: string, text: string | undefined): Content =>
  !!text && html`<details class="output"><summary>${title}</summary><pre>\n${text}</pre></details>`;

export const section = (id: string, title: string, ...content: Content[]): Html =>
  html`<section aria-labelledby="${id}"><h2 id="${id}">${title}</h2>${content}</section>`;

/** The first column names each row, and the others hold figures unless `words` counts more. */
export function table(caption: string, heads: string[], rows: Content[][], words = 1): Html {
  const kind = (column: number): string => (column < words ? "words" : "figure");
  const row = ([name, ...cells]: Content[]): Html =>
    html`<tr><th scope="row">${name}</th>${cells.map((cell, index) => html`<td class="${kind(index + 1)}">${cell}</td>`)}</tr>`;
  return html`<div class="scroll" tabindex="0" role="region" aria-label="${caption}"><table>
<thead><tr>${heads.map((head, index) => html`<th scope="col" class="${kind(index)}">${head}</th>`)}</tr></thead>
<tbody>${rows.map(row)}</tbody></table></div>`;
}

export function reasoning({ evidence, findings, leftOut: more }: Reasoning): Html {
  const items = [
    findings.map(
      (finding) =>
        html`<li><b class="kind ${finding.severity}">${findingKind(finding)}</b> ${prose(finding.summary)}</li>`,
    ),
    evidence.map(
      ({ action, observed }) => html`<li><span class="soft">${prose(action)} →</span> ${prose(observed)}</li>`,
    ),
  ];
  return html`<ul class="reasoning">${items}</ul>${leftOut(more, "more item")}`;
}

/** In the time zone of the machine that makes the report. */
export function time(at: string, withZone = false): Html {
  const format: Intl.DateTimeFormatOptions = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };
  const full: Intl.DateTimeFormatOptions = withZone ? { year: "numeric", timeZoneName: "short" } : {};
  return html`<time datetime="${at}">${new Date(at).toLocaleString("en-GB", { ...format, ...full })}</time>`;
}
