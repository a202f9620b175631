// The report as data, from which every format is made. Pure.

import { type CriterionState, criterionStates, isFresh } from "../../ledger/criterion-state.ts";
import type { Hunk, Proof, Verdict } from "../../ledger/events.ts";
import type { Campaign, Rejected } from "../../ledger/state.ts";
import type { Diff, Span } from "../../workspace/trees/patches.ts";
import { commandFor, forContract } from "../named-contract.ts";
import { untestedIn } from "../plan.ts";
import { type Liveness, type StatusReport, statusReport } from "../status.ts";
import type { Account } from "./account.ts";
import type { CampaignSummary } from "./campaigns.ts";
import type { Metrics } from "./metrics.ts";
import { type OpenQuestion, questionsOf, type Summary, summaryOf } from "./outcome.ts";
import type { Chapter } from "./timeline.ts";

/** Evidence is stale once the tree, or what a checker was shown, is no longer the one that it was made on. */
export type Dated<Evidence> = Evidence & { stale: boolean };

export interface CriterionReport extends Pick<CriterionState, "id" | "claim" | "status" | "check" | "needs"> {
  iterations: number;
  proof?: Dated<Proof>;
  verdict?: Dated<Verdict>;
  observed?: CriterionState["history"]["observed"];
  measure?: CriterionState["measure"];
  series?: CriterionState["history"]["series"];
}

export interface GateReport {
  command: string;
  /** It has been green in this campaign, and must stay so. */
  binding: boolean;
  proof?: Dated<Proof>;
}

export interface Report extends Omit<StatusReport, "criteria"> {
  summary: Summary;
  questions: OpenQuestion[];
  criteria: CriterionReport[];
  gates: GateReport[];
  /** What the guard let through, and a reader should weigh. */
  remarks: string[];
  /** The hunks of planned work whose loss no test notices. */
  untested: (Hunk & { criterion: string })[];
  rejected: Rejected[];
  metrics: Metrics;
  /** From the baseline to the tree as the ledger last saw it. */
  work: {
    span: Span;
    diff?: Diff;
    baselineCommit: string;
    landedCommit?: string;
    unlanded: boolean;
    /** The user's own work, which the baseline's commit holds. */
    uncommitted?: Account["uncommitted"];
  } | null;
  timeline: Chapter[];
  /** The earlier chapters, which only the metrics count. */
  timelineLeftOut: number;
  campaign: number | null;
  campaigns: CampaignSummary[];
  /** The last event that the report rests on. */
  ledger: { events: number; at: string; hash: string } | null;
  /** How the ledger's file differs from its mirror, from which the report is made. */
  altered?: string;
  /** The latest notes and proofs that were recorded by hand, and that no campaign's timeline has. */
  recorded: Account["recorded"];
  /** The command that makes this loop's report. */
  command: string;
}

export interface Circumstances {
  name: string;
  liveness: Liveness;
  /** As the user named it, if it is not the one that commands find by themselves. */
  contract?: string;
  /** All of the ledger's, where the account stops at an earlier one. */
  campaigns?: CampaignSummary[];
}

function latestProof({ proofs, tree }: Campaign, definition: string): Dated<Proof> | undefined {
  const proof = proofs.get(definition);
  return proof && { ...proof, stale: proof.tree !== tree };
}

function criterionReport(criterionState: CriterionState, campaign: Campaign, metrics: Metrics): CriterionReport {
  const { id, claim, status, check, needs, definition, verdict, history } = criterionState;
  return {
    id,
    claim,
    status,
    check,
    needs,
    iterations: metrics.iterationsPerCriterion[id] ?? 0,
    proof: latestProof(campaign, definition),
    verdict: verdict && { ...verdict, stale: !isFresh(criterionState, campaign) },
    observed: history.observed,
    measure: criterionState.measure,
    series: history.series,
  };
}

/** For where not all of them fit. */
export const unmetFirst = (criteria: CriterionReport[]): CriterionReport[] =>
  criteria.toSorted((a, b) => Number(a.status === "met") - Number(b.status === "met"));

/** The report without its diffs, which only git has. */
export function reportOf(account: Account, { name, liveness, contract, campaigns }: Circumstances): Report {
  const { state, metrics, timeline, last } = account;
  const { campaign } = state;
  const summary = summaryOf(state, liveness, contract);
  const command = commandFor("report", contract);
  const over = campaigns !== undefined;
  const status = statusReport(name, state, liveness);
  return {
    ...status,
    items: status.items.map((item) => ({
      ...item,
      next: over ? undefined : item.next && forContract(item.next, contract),
    })),
    summary: over ? { ...summary, next: `A later campaign took over from this one. See \`${command}\`.` } : summary,
    questions: over ? [] : questionsOf(state, contract),
    criteria: campaign
      ? criterionStates(state).map((criterionState) => criterionReport(criterionState, campaign, metrics))
      : [],
    gates:
      campaign?.terms.gates.map(({ command, definition }) => ({
        command,
        binding: campaign.binding.has(definition),
        proof: latestProof(campaign, definition),
      })) ?? [],
    remarks: campaign?.remarks ?? [],
    untested: untestedIn(status.plan),
    rejected: campaign?.rejected ?? [],
    metrics,
    work: campaign
      ? {
          span: { from: campaign.baseline.tree, to: campaign.tree },
          baselineCommit: campaign.baseline.head,
          uncommitted: account.uncommitted,
          landedCommit: campaign.landed?.commit,
          unlanded:
            !campaign.met && campaign.tree !== (campaign.landed ? state.operator.committed : campaign.baseline.tree),
        }
      : null,
    timeline: timeline.chapters,
    timelineLeftOut: timeline.leftOut,
    recorded: account.recorded,
    campaign: campaign ? account.campaigns.length : null,
    campaigns: campaigns ?? account.campaigns,
    ledger: last ? { events: last.seq, at: last.at, hash: last.hash } : null,
    command,
  };
}

/** Adds the diffs. `read` has less room with each call, so the whole work comes first, and then the latest attempts. */
export function withDiffs(report: Report, read: (span: Span) => Diff): Report {
  const work = report.work && { ...report.work, diff: read(report.work.span) };
  const latestFirst = report.timeline.toReversed();
  const diffs = new Map<Chapter, Diff>();
  for (const chapter of [...latestFirst.filter(({ keptAs }) => keptAs), ...latestFirst]) {
    if (chapter.span && !diffs.has(chapter)) diffs.set(chapter, read(chapter.span));
  }
  return { ...report, work, timeline: report.timeline.map((chapter) => ({ ...chapter, diff: diffs.get(chapter) })) };
}
