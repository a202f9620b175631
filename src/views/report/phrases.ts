// The sentences that the HTML and the Markdown share.
import { PROVE_IN_WORKSPACE } from "../../contract/schema.ts";
import { callsWithout } from "../../ledger/cost.ts";
import type { Finding } from "../../ledger/events.ts";
import { formatDuration } from "../../system/duration.ts";
import { counted, grouped, oneLine } from "../../system/text.ts";
import type { Diff, FileDiff } from "../../workspace/trees/patches.ts";
import { sampleWords, shortHash, statusCounts } from "../words.ts";
import { costWords, figureWords, unitFor } from "./cost.ts";
import type { Label } from "./labels.ts";
import type { Health } from "./metrics.ts";
import type { Dated, GateReport, Report } from "./model.ts";
import type { Chapter } from "./timeline.ts";

export interface KeyFigure {
  name: string;
  value: string;
  /** What the value is a part of. */
  of?: string;
  notes: string[];
  /** From 0 to 1. */
  share?: number;
}

const present = (...parts: (string | false | undefined)[]): string[] => parts.flatMap((part) => part || []);

function costFigure({ metrics: { total }, budget }: Report): KeyFigure {
  const unit = unitFor(total);
  const [cap, figure, silent] = [budget?.[unit], total[unit], callsWithout(total, unit)];
  return {
    name: unit === "usd" ? "Cost" : "Tokens",
    value: costWords(total, unit),
    of: cap === undefined || figure === null ? undefined : figureWords(cap, unit),
    share: cap === undefined || figure === null ? undefined : figure / cap,
    notes: present(
      unit === "tokens"
        ? "cost unknown"
        : total.tokens !== null && `${costWords(total, "tokens").replace("at least ", "≥ ")} tokens`,
      silent > 0 && `${counted(silent, "call")} gave no figure`,
    ),
  };
}

export function keyFigures(report: Report): KeyFigure[] {
  const { criteria, iterations, budget, spent, metrics } = report;
  if (!budget) return [];
  const { check, guard, checker } = metrics.defectsCaught;
  const unmet = criteria.filter(({ status }) => status !== "met");
  const met = criteria.length - unmet.length;
  return [
    {
      name: "Criteria met",
      value: `${met}`,
      of: `${criteria.length}`,
      share: met / Math.max(1, criteria.length),
      notes: [statusCounts(unmet) || "none left open"],
    },
    costFigure(report),
    {
      name: "Iterations",
      value: grouped(iterations),
      of: grouped(budget.iterations),
      share: iterations / budget.iterations,
      notes: [`in ${formatDuration(spent.ms)} of ${formatDuration(budget.time)}`],
    },
    {
      name: "Defects caught",
      value: grouped(check + guard + checker),
      notes: [`${check} by a check`, `${guard} by the guard`, `${checker} by the checker`],
    },
  ];
}

export const treeWords = ({ tree = "", stale }: Dated<{ tree?: string }>): string =>
  stale ? `stale, made on tree \`${shortHash(tree)}\`` : `on the latest tree, \`${shortHash(tree)}\``;

export const BY_HAND = "These were recorded outside any campaign, and are no evidence for a criterion.";

export const alteredWords = ({ altered }: Report): string =>
  `${altered} This report is made from its mirror, which is whole. \`proofloop ledger init\` restores the file.`;

export const STALE_VERDICT = "The work has changed since, so the checker sees it again before the goal counts as met.";

export function gateLabel({ proof, binding }: GateReport): Label {
  if (!proof) return { text: "Not run", tone: "plain" };
  if (proof.green) return { text: "Green", tone: "good" };
  if (binding) return { text: "Broken", tone: "bad" };
  return {
    text: `Red since the baseline, ${proof.tests ? "with no new failing test" : "so it guards nothing"}`,
    tone: "warn",
  };
}

export const findingKind = ({ severity, lens, outOfScope }: Finding): string =>
  present(severity, lens, outOfScope && "out of scope").join(", ");

export function failingWords(health: Health | null): string {
  if (!health || health.failingTests === null) return "unknown";
  return `${health.uncountedChecks > 0 ? "at least " : ""}${health.failingTests}`;
}

export function diffWords({ gone, changed, added, removed }: Diff): string {
  if (gone) return "git no longer has these trees, so the diff cannot be shown.";
  return changed === 0 ? "No file changed." : `${counted(changed, "file")} changed, +${added} −${removed}.`;
}

const WITHHELD: Record<NonNullable<FileDiff["withheld"]>, string> = {
  binary: "Not shown: binary, or over 2 MB.",
  secret: "Not shown: an env file may hold secrets.",
  "no-room": "Not shown: the room for diffs is used up.",
};

export function omissionWords({ withheld, linesLeftOut, lines }: FileDiff): string {
  if (withheld) return WITHHELD[withheld];
  if (linesLeftOut > 0) return `${counted(linesLeftOut, "more line")} left out.`;
  return lines.length === 0 ? "The content is the same." : "";
}

/** What became of an attempt that is not in the tree. Its ref completes the sentence. */
export function keptWords({ accepted, shelved }: Pick<Chapter, "accepted" | "shelved">): string {
  if (accepted) return "A person accepted it after all. Kept as";
  return shelved ? "Shelved until its criterion's next turn, as" : "Taken out of the work. Kept as";
}

export const fileName = ({ path, renamedFrom }: FileDiff): string => (renamedFrom ? `${renamedFrom} → ${path}` : path);

/** Where the work is. */
function landingWords({ work, workspace }: Report): string {
  if (!work?.landedCommit) return "Nothing has landed.";
  const place = workspace?.branch ? `on the branch \`${workspace.branch}\`` : "as a snapshot";
  const commit = `\`${shortHash(work.landedCommit)}\` ${place}`;
  return work.unlanded ? `Only a part has landed, up to ${commit}.` : `Landed up to ${commit}.`;
}

function originWords({ work }: Report): string | undefined {
  if (!work?.uncommitted) return undefined;
  const files = sampleWords(work.uncommitted, 5);
  return `It builds on your uncommitted work, which is the commit \`${shortHash(work.baselineCommit)}\`: ${files}.`;
}

export function workWords(report: Report): string {
  const caveat = report.workspace?.proveIn && `The checks ran in the maker's folder. ${PROVE_IN_WORKSPACE}`;
  return report.work?.diff
    ? present(diffWords(report.work.diff), landingWords(report), originWords(report), caveat).join(" ")
    : "";
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** What came of a chapter. */
export function gistOf({ gist, figures, steps, proofs }: Chapter): string {
  if (gist) return capitalised(gist);
  const change = steps.find(({ label }) => label === "changed");
  if (figures) return change ? `Changed ${change.text}` : "No attempt is recorded.";
  const all = counted(proofs.green + proofs.red, "proof");
  const news = steps
    .filter(({ routine }) => !routine)
    .map(({ label, text }) => {
      const line = oneLine(text.split("\n", 1).join(), 100).replace(/\.$/, "");
      return label === "ended" ? line : `${capitalised(label)}: ${line}`;
    });
  const proven = proofs.red > 0 ? `${proofs.red} of ${all} red` : proofs.green > 0 && `${all} green`;
  return oneLine(present(proven, ...news).join(" · "));
}
