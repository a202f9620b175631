// The first screen: the outcome, what waits for the reader, four figures and the items.
import { clip, counted, oneLine } from "../../../system/text.ts";
import { type Html, html } from "../../markup.ts";
import type { Report } from "../model.ts";
import type { OpenQuestion } from "../outcome.ts";
import { alteredWords, type KeyFigure, keyFigures, workWords } from "../phrases.ts";
import { itemList } from "./items.ts";
import { badge, type Content, command, leftOut, output, prose } from "./parts.ts";

const QUESTIONS_SHOWN = 20;
const GOAL_SHOWN = 280;

function question({ criterion, question, by, options, command: inWords }: OpenQuestion): Html {
  const replies = [...options, { text: options.length > 0 ? "Or in your own words" : "Reply", command: inWords }];
  return html`<article class="question">
<h2>A question from the ${by}, on <b>${criterion}</b></h2>
<p class="asked text">${prose(clip(question, 4000))}</p>
<ul class="replies">${replies.map(
    ({ text, command: reply }) => html`<li><span>${prose(oneLine(text, 600))}</span> ${command(reply)}</li>`,
  )}</ul></article>`;
}

function figure({ name, value, of, notes, share }: KeyFigure): Html {
  const width = (Math.min(1, share ?? 0) * 100).toFixed(1);
  const meter = html`<svg class="meter" aria-hidden="true"><rect width="${width}%" height="100%"/></svg>`;
  const [, bound, amount] = /^(at least )?(.*)$/.exec(value) ?? [];
  return html`<div><dt>${name}</dt><dd>
<p class="value">${bound && html`<small>${bound}</small>`}${amount}${of && html` <small>of ${of}</small>`}</p>
${share !== undefined && meter}${notes.map((note) => html`<p class="note">${note}</p>`)}</dd></div>`;
}

function goalOf(goal: string | null): Content {
  if (goal === null) return false;
  const short = oneLine(goal, GOAL_SHOWN);
  const whole = short.endsWith("…") && output("The whole goal", clip(goal, 20_000));
  return html`<div class="line"><b>Goal</b><div><p>${prose(short)}</p>${whole}</div></div>`;
}

export function opening(report: Report): Html {
  const { summary, questions, goal, remarks } = report;
  const [figures, gap] = [keyFigures(report), report.workspace?.sandbox?.gap];
  const weigh = html`<a href="#remarks">${counted(remarks.length, "remark")} from the guard</a>, before you merge.`;
  return html`<section class="opening" aria-labelledby="outcome">
${badge(summary.label)}<h1 id="outcome">${summary.headline}</h1>
${summary.detail && html`<p class="detail text">${prose(summary.detail)}</p>`}
<div class="lines">${goalOf(goal)}
${report.work && html`<div class="line"><b>Work</b><p>${prose(workWords(report))}</p></div>`}
<div class="line next"><b>Next</b><p class="text">${prose(summary.next)}</p></div>
${gap && html`<div class="line"><b>Note</b><p>${prose(gap)}</p></div>`}
${report.altered && html`<div class="line"><b>Note</b><p>${prose(alteredWords(report))}</p></div>`}
${remarks.length > 0 && html`<div class="line"><b>Read</b><p>${weigh}</p></div>`}</div>
${questions.slice(0, QUESTIONS_SHOWN).map(question)}${leftOut(questions.length - QUESTIONS_SHOWN, "more question")}
${figures.length > 0 && html`<dl class="figures">${figures.map(figure)}</dl>`}
${itemList(report.items)}</section>`;
}
