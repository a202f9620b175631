// The report's figures. docs/reviewing.md says how each is counted.

import { type Cost, costOfCall, NO_COST, plus } from "../../ledger/cost.ts";
import type { LedgerEvent, Outcome } from "../../ledger/events.ts";
import { isPlanning } from "../../ledger/planning.ts";
import type { Campaign } from "../../ledger/state.ts";

/** How the checks stand on one tree. */
export interface Health {
  /** Null if checks are red and no runner counted a failure. */
  failingTests: number | null;
  redChecks: number;
  /** The red checks that add nothing to `failingTests`, which is then a lower bound. */
  uncountedChecks: number;
}

export interface Spend {
  maker: Cost;
  checker: Cost;
}

export interface IterationFigures extends Spend {
  iteration: number;
  criterion: string;
  /** Null while it is unfinished. */
  outcome: Outcome | null;
  /** Of the tree that it left. */
  health: Health | null;
}

export interface Metrics {
  iterationsPerCriterion: Record<string, number>;
  verdicts: { pass: number; fail: number; escalate: number; void: number };
  defectsCaught: { check: number; guard: number; checker: number };
  total: Cost;
  /** Calls that belong to no iteration, such as the closing verdict. */
  outsideIterations: Spend;
  /** The planner's calls, as `maker`, and the reviews of its plans. */
  planning: Spend;
  baseline: Health | null;
  iterations: IterationFigures[];
}

export const totalOf = ({ maker, checker }: Spend): Cost => plus(maker, checker);

function healthOf({ terms, proofs }: Campaign): Health | null {
  const latest = [...terms.criteria, ...terms.gates].flatMap(({ definition }) => proofs.get(definition) ?? []);
  if (latest.length === 0) return null;
  // Criteria may share a check, whose tests fail only once.
  const red = [
    ...new Map(
      latest.filter(({ green, measured }) => !green && !measured).map((proof) => [proof.command, proof]),
    ).values(),
  ];
  const failing = red.reduce((sum, { tests }) => sum + (tests?.failed ?? 0), 0);
  const uncountedChecks = red.filter(({ tests }) => !tests?.failed).length;
  return { failingTests: failing === 0 && red.length > 0 ? null : failing, redChecks: red.length, uncountedChecks };
}

/** Counts one campaign's events. */
export class Tally {
  /** The iterations under way, by criterion. A crew has several. */
  readonly open: Map<string, IterationFigures> = new Map();
  private readonly all: IterationFigures[] = [];
  private readonly verdicts = { pass: 0, fail: 0, escalate: 0, void: 0 };
  /** Who turned down each iteration's attempt before it reached the checker. */
  private readonly caught = new Map<number, "check" | "guard">();
  private readonly outside: Spend = { maker: NO_COST, checker: NO_COST };
  private readonly planning: Spend = { maker: NO_COST, checker: NO_COST };
  /** The calls under way, by their log. */
  private readonly calls = new Map<string, { spend: Spend; role: keyof Spend }>();
  private baseline: Health | null = null;
  private changed = false;

  /** `campaign` is as it stands after the event. */
  add(event: LedgerEvent, campaign: Campaign): void {
    if (event.type === "crew-started") for (const lane of event.lanes) this.begin(lane, campaign);
    else if (event.type === "iteration-started") this.begin(event, campaign);
    else if (event.type === "call-started") this.startCall(event, campaign);
    else if (event.type === "call-ended") this.endCall(event);
    else if (event.type === "attempt") this.changed = event.changed > 0;
    else if (event.type === "set-aside" && (event.cause === "drift" || event.cause === "violation"))
      this.caught.set(event.iteration, event.cause === "drift" ? "check" : "guard");
    else if (event.type === "accepted") this.caught.delete(event.iteration);
    else if (event.type === "shelved") Object.assign(this.all.at(-1) ?? {}, { health: healthOf(campaign) });
    else if (event.type === "verdict") this.verdicts[event.verdict]++;
    else if (event.type === "verdict-void") this.verdicts.void++;
    else if (event.type === "iteration-ended") this.end(event, campaign);
  }

  /** Closes the count. What a call that has not ended costs is not known. */
  finish(campaign: Campaign | undefined): Metrics {
    for (const { spend, role } of this.calls.values()) spend[role] = plus(spend[role], costOfCall({}));
    this.calls.clear();
    const iterations = this.all.filter(({ outcome }) => outcome !== "unstarted");
    const perCriterion = new Map(campaign?.terms.criteria.map(({ id }) => [id, 0]));
    for (const { criterion } of iterations) perCriterion.set(criterion, (perCriterion.get(criterion) ?? 0) + 1);
    const caughtBy = (who: string): number => [...this.caught.values()].filter((by) => by === who).length;
    return {
      iterationsPerCriterion: Object.fromEntries(perCriterion),
      verdicts: this.verdicts,
      defectsCaught: { check: caughtBy("check"), guard: caughtBy("guard"), checker: this.verdicts.fail },
      total: [this.outside, this.planning, ...iterations].map(totalOf).reduce(plus),
      outsideIterations: this.outside,
      planning: this.planning,
      baseline: campaign && this.all.length === 0 ? healthOf(campaign) : this.baseline,
      iterations,
    };
  }

  private begin({ iteration, criterion }: { iteration: number; criterion: string }, campaign: Campaign): void {
    if (this.all.length === 0) this.baseline = healthOf(campaign);
    this.changed = false;
    if (this.open.has(criterion)) return;
    const figures = { iteration, criterion, outcome: null, health: null, maker: NO_COST, checker: NO_COST };
    this.open.set(criterion, figures);
    this.all.push(figures);
  }

  private startCall(call: LedgerEvent<"call-started">, { open }: Campaign): void {
    const { log, role, criterion } = call;
    const spend = isPlanning(call) ? this.planning : (this.open.get(open?.criterion ?? criterion) ?? this.outside);
    this.calls.set(log, { spend, role: role === "maker" ? role : "checker" });
  }

  private endCall({ log = this.calls.keys().next().value ?? "", usage, ended }: LedgerEvent<"call-ended">): void {
    const call = this.calls.get(log);
    this.calls.delete(log);
    if (call && ended !== "missing") call.spend[call.role] = plus(call.spend[call.role], costOfCall(usage));
  }

  private end({ iteration, criterion, outcome }: LedgerEvent<"iteration-ended">, campaign: Campaign): void {
    const figures = this.open.get(criterion);
    this.open.delete(criterion);
    if (!figures) return;
    Object.assign(figures, { outcome, health: healthOf(campaign) });
    if (outcome === "red" && this.changed) this.caught.set(iteration, "check");
    if (outcome === "unstarted") this.outside.maker = plus(this.outside.maker, figures.maker);
  }
}
