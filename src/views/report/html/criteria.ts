// Each criterion with the evidence for it, then the gates and the guard's remarks.
import type { Observation, Proof } from "../../../ledger/events.ts";
import { counted, oneLine } from "../../../system/text.ts";
import { type Html, html } from "../../markup.ts";
import { proofWords } from "../../words.ts";
import { STATUSES, type Tone, VERDICTS } from "../labels.ts";
import type { CriterionReport, Dated, GateReport, Report } from "../model.ts";
import { unmetFirst } from "../model.ts";
import { gateLabel, STALE_VERDICT, treeWords } from "../phrases.ts";
import { outputOf, reasoningOf } from "../steps.ts";
import { badge, type Content, leftOut, output, prose, reasoning, section, sign } from "./parts.ts";

import { seriesFigure } from "./series.ts";

const CRITERIA_SHOWN = 200;

const fact = (name: string, tone: Tone, ...content: Content[]): Html =>
  html`<li>${sign(tone)}<b>${name}</b><div>${content}</div></li>`;

const dating = (evidence: Dated<{ tree?: string }>): Html =>
  html`<span class="${evidence.stale ? "stale" : "soft"}">· ${prose(treeWords(evidence))}</span>`;

const proofLines = (proof: Dated<Proof>): Html =>
  html`<p>${proofWords(proof)} ${dating(proof)}</p>${!proof.green && output("Output", outputOf(proof.excerpt))}`;

const observation = (shown: Observation | undefined): Content =>
  shown && output(`${shown.when === "before" ? "Before" : "After"}, exit ${shown.exit}`, outputOf(shown.output) ?? " ");

function facts({
  measure,
  check = measure?.command,
  proof,
  verdict,
  observed,
  needs,
  status,
}: CriterionReport): Content[] {
  const proofTone = proof?.stale ? "warn" : proof?.green ? "good" : "bad";
  return [
    status === "waiting" && fact("Needs", "plain", needs.join(", ")),
    check === undefined
      ? fact("Proof", "plain", html`<p class="soft">No command can judge this, so it rests on the verdict.</p>`)
      : fact(
          "Proof",
          proof ? proofTone : "plain",
          html`<p><code>${oneLine(check, 600)}</code></p>`,
          proof ? proofLines(proof) : html`<p class="soft">Not run yet.</p>`,
        ),
    observed &&
      fact(
        "Observed",
        "plain",
        html`<p><code>${oneLine(observed.before.command, 600)}</code></p>`,
        [observed.before, observed.after].map(observation),
      ),
    verdict
      ? fact(
          "Verdict",
          verdict.stale ? "warn" : VERDICTS[verdict.verdict].tone,
          html`<p>${VERDICTS[verdict.verdict].text} by the checker ${dating(verdict)}</p>`,
          status === "stale" && verdict.stale && html`<p class="soft">${STALE_VERDICT}</p>`,
          reasoning(reasoningOf(verdict)),
        )
      : fact("Verdict", "plain", html`<p class="soft">None yet.</p>`),
  ];
}

const criterion = (one: CriterionReport): Html => html`<article class="card criterion">
<header><div><h3>${prose(oneLine(one.claim, 1000))}</h3>
<p class="soft">${one.id} · ${counted(one.iterations, "iteration")}</p></div>${badge(STATUSES[one.status])}</header>
<ul class="steps">${facts(one)}</ul>${one.series && seriesFigure(one.series)}</article>`;

const gate = (one: GateReport): Html => html`<article class="card criterion">
<header><div><h3>Gate <code>${oneLine(one.command, 600)}</code></h3>${one.proof && proofLines(one.proof)}</div>
${badge(gateLabel(one))}</header></article>`;

const remarksOf = (remarks: string[]): Html => html`<aside class="remarks" aria-labelledby="remarks">
<h3 id="remarks">The guard let this through, and points it out</h3>
<ul>${remarks.map((remark) => html`<li>${prose(oneLine(remark, 2000))}</li>`)}</ul></aside>`;

export function criteriaSection({ criteria, gates, remarks }: Report): Html {
  return section(
    "criteria",
    "Criteria and evidence",
    remarks.length > 0 && remarksOf(remarks),
    (criteria.length > CRITERIA_SHOWN ? unmetFirst(criteria).slice(0, CRITERIA_SHOWN) : criteria).map(criterion),
    leftOut(criteria.length - CRITERIA_SHOWN, "more criterion", "more criteria"),
    gates.slice(0, CRITERIA_SHOWN).map(gate),
    leftOut(gates.length - CRITERIA_SHOWN, "more gate"),
  );
}
