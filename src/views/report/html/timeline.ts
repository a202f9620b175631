import { formatDuration } from "../../../system/duration.ts";
import { counted } from "../../../system/text.ts";
import { type Html, html } from "../../markup.ts";
import { priceWords } from "../cost.ts";
import { type Label, outcomeLabel } from "../labels.ts";
import { totalOf } from "../metrics.ts";
import type { Report } from "../model.ts";
import { BY_HAND, diffWords, gistOf, keptWords } from "../phrases.ts";
import type { Step } from "../steps.ts";
import type { Chapter } from "../timeline.ts";
import { diffFiles } from "./diff.ts";
import {
  badge,
  type Content,
  command,
  directed,
  leftOut,
  output,
  prose,
  reasoning,
  section,
  sign,
  time,
} from "./parts.ts";

const SET_ASIDE: Label = { text: "Set aside", tone: "bad" };

const step = (one: Step, when?: Html): Html => html`<li>${sign(one.tone)}<b>${one.label}</b><div>
<p class="text">${prose(one.text)}</p>
${one.said && html`<blockquote class="text"><span class="soft">The maker says:</span> ${directed(one.said)}</blockquote>`}
${one.reasoning && reasoning(one.reasoning)}${output("Output", one.output)}${when}</div></li>`;

function chapter(one: Chapter): Html {
  const { title, figures, at, ms, steps, stepsLeftOut, keptAs, diff } = one;
  const setAside = figures?.outcome === "violation" || figures?.outcome === "drift";
  const label = figures && (setAside ? SET_ASIDE : outcomeLabel(figures.outcome));
  const spent = figures && ` · ${formatDuration(ms)} · ${priceWords(totalOf(figures))}`;
  return html`<li><details class="chapter"><summary>
<span class="title"><b>${title}</b> ${figures && html`<span class="subject">${figures.criterion}</span>`} ${label && badge(label)}</span>
<span class="when">${time(at)}${spent}</span><span class="gist">${prose(gistOf(one))}</span></summary>
<div class="body"><ul class="steps">${steps.map((one) => step(one))}</ul>${leftOut(stepsLeftOut, "step from the middle", "steps from the middle")}
${keptAs && html`<p class="kept">${keptWords(one)} ${command(keptAs)}</p>`}
${diff && (diff.gone ? html`<p class="omitted">${diffWords(diff)}</p>` : diffFiles(diff, true))}</div></details></li>`;
}

export const recordedSection = ({ recorded: { steps, leftOut: earlier } }: Report): Content =>
  steps.length > 0 &&
  section(
    "recorded",
    "Recorded by hand",
    html`<p class="lead">${BY_HAND}</p>${leftOut(earlier, "earlier entry", "earlier entries")}
<ul class="card steps">${steps.map((one) => step(one, html`<p class="soft">${time(one.at)}</p>`))}</ul>`,
  );

export function timelineSection({ timeline, timelineLeftOut }: Report): Html {
  const earlier = `${counted(timelineLeftOut, "earlier entry", "earlier entries")} left out. The metrics count them all.`;
  return section(
    "timeline",
    "Timeline",
    timelineLeftOut > 0 && html`<p class="omitted">${earlier}</p>`,
    html`<ol class="timeline">${timeline.map(chapter)}</ol>`,
  );
}
