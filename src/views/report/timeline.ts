// A campaign as chapters: its iterations, and what happened before, between and after them.
import type { LedgerEvent } from "../../ledger/events.ts";
import type { Campaign, State } from "../../ledger/state.ts";
import { oneLine } from "../../system/text.ts";
import type { Diff, Span } from "../../workspace/trees/patches.ts";
import { setAsideWords } from "../words.ts";
import type { IterationFigures } from "./metrics.ts";
import { type Step, stepOf } from "./steps.ts";

const CHAPTERS_KEPT = 100;
const STEPS_KEPT = 30;

export interface Chapter {
  title: string;
  at: string;
  /** What came of it, on one line. */
  gist: string;
  figures?: IterationFigures;
  /** Running time. */
  ms: number;
  steps: Step[];
  /** From the middle. */
  stepsLeftOut: number;
  proofs: { green: number; red: number };
  /** The ref that keeps an attempt which is not in the tree. */
  keptAs?: string;
  /** That ref holds unfinished work, which waits for its criterion's next turn. */
  shelved?: boolean;
  /** A person took the attempt after it was set aside. */
  accepted?: boolean;
  span?: Span;
  diff?: Diff;
}

export class Timeline {
  /** The latest ones. */
  readonly chapters: Chapter[] = [];
  leftOut = 0;
  private interlude: Chapter | undefined;
  /** The chapters of the iterations under way, by criterion, with the running time at their start. */
  private readonly open = new Map<string, { chapter: Chapter; since: number }>();
  /** The criterion of each maker's call under way, by its log. */
  private readonly makers = new Map<string | undefined, string>();
  /** The step that sums up the checks which an iteration left as they were. */
  private others: { step: Step; green: Set<string>; red: Set<string> } | undefined;

  /** `underWay` has the figures of the open iterations, by criterion. */
  add(event: LedgerEvent, state: State, campaign: Campaign, underWay: Map<string, IterationFigures>): void {
    if (event.type === "crew-started" || event.type === "iteration-started") this.begin(event.at, campaign, underWay);
    if (event.type === "call-started" && event.role === "maker") this.makers.set(event.log, event.criterion);
    const caller = event.type === "call-ended" ? this.makers.get(event.log) : undefined;
    if (event.type === "call-ended") this.makers.delete(event.log);
    const ending = event.type === "iteration-ended" ? event.criterion : undefined;
    const current = this.open.get(ending ?? caller ?? campaign.open?.criterion ?? "");
    if (current) {
      current.chapter.ms = campaign.spent.ms - current.since;
      this.note(event, current.chapter, campaign);
    }
    if (ending) this.open.delete(ending);
    this.revise(event);
    if (event.type === "proof") (current?.chapter ?? this.between(event.at)).proofs[event.green ? "green" : "red"]++;
    if (current && event.type === "proof" && this.sumUp(event, current.chapter, campaign)) return;
    const step = stepOf(event, state);
    if (step) append(current?.chapter ?? this.between(event.at), step);
  }

  private start(title: string, at: string, figures?: IterationFigures): Chapter {
    const chapter = { title, at, gist: "", figures, ms: 0, steps: [], stepsLeftOut: 0, proofs: { green: 0, red: 0 } };
    if (this.chapters.push(chapter) > CHAPTERS_KEPT) this.leftOut += this.chapters.splice(0, 1).length;
    return chapter;
  }

  private between(at: string): Chapter {
    this.interlude ??= this.start(this.chapters.length === 0 ? "Baseline" : "Closing", at);
    return this.interlude;
  }

  private begin(at: string, { spent }: Campaign, underWay: Map<string, IterationFigures>): void {
    if (this.interlude?.title === "Closing") this.interlude.title = "Meanwhile";
    this.interlude = this.others = undefined;
    for (const [criterion, figures] of underWay) {
      if (this.open.has(criterion)) continue;
      this.open.set(criterion, { chapter: this.start(`Iteration ${figures.iteration}`, at, figures), since: spent.ms });
    }
  }

  /** Takes down what an event says of its iteration as a whole. */
  private note(event: LedgerEvent, chapter: Chapter, { open, crew }: Campaign): void {
    if ((event.type === "attempt" || event.type === "amended") && open && open.tree !== event.tree)
      chapter.span = { from: open.tree, to: event.tree };
    else if (event.type === "set-aside")
      Object.assign(chapter, { keptAs: event.ref, gist: oneLine(setAsideWords(event)) });
    else if (event.type === "parked") chapter.gist ||= oneLine(event.question);
    else if (event.type === "kept" && crew && event.ref.includes(`/iteration-${open?.iteration}-lane-`))
      Object.assign(chapter, { keptAs: event.ref, span: { from: crew.tree, to: event.ref } });
    else if (event.type === "iteration-ended") chapter.gist ||= oneLine(event.summary ?? "");
  }

  /** The outcome of an attempt may change after its iteration. */
  private revise(event: LedgerEvent): void {
    if (event.type === "accepted") {
      const taken = this.chapters.findLast(({ figures }) => figures?.iteration === event.iteration);
      if (taken) taken.accepted = true;
    } else if (event.type === "shelved") {
      const latest = this.chapters.findLast(
        ({ figures, span, keptAs }) => figures?.criterion === event.criterion && span && !keptAs,
      );
      if (latest) Object.assign(latest, { keptAs: event.ref, shelved: true });
    } else if (event.type === "iteration-started" && event.resumed) {
      const waited = this.chapters.findLast(
        ({ figures, shelved }) => figures?.criterion === event.criterion && shelved,
      );
      if (waited) Object.assign(waited, { keptAs: undefined, shelved: undefined });
    }
  }

  /** Every iteration proves every check. Those of other criteria are news only when they change. */
  private sumUp(proof: LedgerEvent<"proof">, chapter: Chapter, { open }: Campaign): boolean {
    const { definition = "", criterion, green } = proof;
    if (!open || criterion === open.criterion || open.before.get(definition)?.green !== green) return false;
    if (open.setAside) return true;
    if (!this.others) {
      this.others = { step: { label: "others", tone: "plain", text: "" }, green: new Set(), red: new Set() };
      append(chapter, this.others.step);
    }
    const { others } = this;
    others[green ? "green" : "red"].add(definition);
    const counts = (["green", "red"] as const).filter((colour) => others[colour].size > 0);
    others.step.text = `${counts.map((colour) => `${others[colour].size} ${colour}`).join(" and ")}, as before.`;
    return true;
  }
}

function append(chapter: Chapter, step: Step): void {
  const repeats = step.output !== undefined && chapter.steps.some(({ output }) => output === step.output);
  if (chapter.steps.push(repeats ? { ...step, output: undefined } : step) > STEPS_KEPT)
    chapter.stepsLeftOut += chapter.steps.splice(STEPS_KEPT / 2, 1).length;
}
