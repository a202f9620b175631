// The whole page: one file with no script, which may load nothing.
import { createHash } from "node:crypto";
import { counted } from "../../../system/text.ts";
import { type Html, html, trusted } from "../../markup.ts";
import { shortHash } from "../../words.ts";
import { REASONS } from "../labels.ts";
import type { Report } from "../model.ts";
import { diffWords } from "../phrases.ts";
import { countTables, iterationTable, type Table } from "../tables.ts";
import { failingChart, spendChart } from "./charts.ts";
import { criteriaSection } from "./criteria.ts";
import { diffFiles } from "./diff.ts";
import { opening } from "./opening.ts";
import { type Content, leftOut, section, table, time } from "./parts.ts";
import { STYLE } from "./style.ts";
import { recordedSection, timelineSection } from "./timeline.ts";

const ITERATIONS_TABLED = 200;
const CAMPAIGNS_TABLED = 20;

const POLICY = `default-src 'none'; style-src 'sha256-${createHash("sha256").update(STYLE).digest("base64")}'; base-uri 'none'; form-action 'none'`;

const tableOf = ({ title, heads, rows, words, leftOut: more }: Table): Html =>
  html`${table(title, heads, rows, words)}${leftOut(more, "row")}`;

function workSection(report: Report): Content {
  const diff = report.work?.diff;
  if (!diff) return false;
  const lead = html`<p class="lead">From the baseline to the latest tree. ${diffWords(diff)}</p>`;
  return section("changes", "Changes", lead, diffFiles(diff, false));
}

const metricsSection = ({ metrics }: Report): Html =>
  section(
    "metrics",
    "Metrics",
    html`<div class="charts">${failingChart(metrics)}${spendChart(metrics)}</div>
<div class="counts-row">${countTables(metrics).map((one) => html`<div class="card"><h3>${one.title}</h3>${tableOf(one)}</div>`)}</div>
<details class="card figures-table"${metrics.iterations.length <= 25 && html` open`}><summary>Each iteration, in figures</summary>
${tableOf(iterationTable(metrics, ITERATIONS_TABLED))}</details>`,
  );

function campaignsSection({ campaigns, campaign, command }: Report): Content {
  const others = campaigns.filter(({ number }) => number !== campaign);
  if (others.length === 0) return false;
  const rows = others
    .slice(-CAMPAIGNS_TABLED)
    .reverse()
    .map(({ number, startedAt, goal, reason, iterations }) => {
      return [number, time(startedAt), goal, reason ? REASONS[reason].text : "Unfinished", iterations];
    });
  return section(
    "campaigns",
    "Other campaigns",
    html`<p class="lead">Each has a report of its own, as in <code>${command} --campaign ${others.at(-1)?.number}</code></p>
<div class="card">${table("Other campaigns", ["No.", "Started", "Goal", "Outcome", "Iterations"], rows, 4)}</div>`,
    leftOut(others.length - rows.length, "earlier campaign"),
  );
}

export function htmlReport(report: Report): string {
  const { name, summary, ledger, campaign, campaigns } = report;
  const paths = ["Criteria", "Changes", "Timeline", "Metrics"].map(
    (title) => html`<a href="#${title.toLowerCase()}">${title}</a>`,
  );
  const body = [criteriaSection, workSection, timelineSection, metricsSection];
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${summary.label.text} · ${name} · Proofloop</title>
<style>${trusted("html", STYLE)}</style></head>
<body><header class="masthead"><p><b>Proofloop</b> · ${name}${campaign !== null && campaigns.length > 1 && ` · campaign ${campaign} of ${campaigns.length}`}
${ledger && html`· ${time(ledger.at, true)}`}</p>${campaign !== null && html`<nav aria-label="Sections">${paths}</nav>`}</header>
<main>${opening(report)}${campaign !== null && body.map((part) => part(report))}${recordedSection(report)}${campaignsSection(report)}</main>
${ledger && html`<footer>Made from ${counted(ledger.events, "ledger event")}, whose chain of hashes is whole and ends in <code>${shortHash(ledger.hash)}</code>. Proofloop ran every check itself. Nothing that a maker says counts as evidence.</footer>`}
</body></html>
`.source;
}
