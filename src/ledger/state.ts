import type { Terms } from "../contract/terms.ts";
import type {
  AllowedChange,
  Ending,
  LedgerEvent,
  Observation,
  Opinion,
  Payloads,
  Proof,
  Question,
  Ruling,
  Verdict,
  WorkspaceRecord,
} from "./events.ts";
import type { ItemRecord } from "./items.ts";
import { emptyLessons, type Lessons } from "./lessons.ts";
import { emptyOperator, type Operator } from "./operator.ts";
import type { Plans } from "./planning.ts";

import type { Series } from "./series.ts";

export interface Spent {
  /** Running time. */
  ms: number;
  inputTokens: number;
  outputTokens: number;
  tokens: number;
  /** The sum of the figures that agents gave. */
  usd: number;
}

/** How far one of the sums in `Spent` can be trusted. */
export interface Meter {
  /** Calls that gave no figure. */
  unknownCalls: number;
  /** The highest figure of one call. */
  maxCallCost: number | undefined;
  /** Calls without a figure since the contract last changed: those that ended by themselves, and those cut short. */
  silent: number;
  cut: number;
}

/** Calls were made and none gave a figure, so the sum is unknown and not zero. */
export const isUnknown = ({ unknownCalls, maxCallCost }: Meter): boolean =>
  unknownCalls > 0 && maxCallCost === undefined;

/** A sum for JSON: null if no call reported it, and a lower bound if only some did. */
export const knownSum = (
  { spent, meters }: Pick<Campaign, "spent" | "meters">,
  cap: "tokens" | "usd",
): number | null => (isUnknown(meters[cap]) ? null : spent[cap]);

export interface DeadEnd {
  iteration: number;
  summary: string;
  account?: string;
  log?: string;
}

export interface Observed {
  before: Observation;
  after?: Observation;
  /** The digest of the latest one. */
  latest: string;
}

/** What has happened to one criterion in this campaign. */
export interface History {
  /** Attempts whose work stayed in the tree and was judged. */
  attempts: number;
  /** The branch's commit before its first attempt. */
  since?: string;
  fingerprints: Set<string>;
  /** The lowest that each figure of each failure has been. */
  lowest: Map<string, number>;
  /** The runs of the proofs in which its check was both red and green. */
  mixedRuns: { all: number; red: number };
  /** The first files that its latest attempt changed. */
  files?: string[];
  /** Attempts in a row that brought no new evidence. */
  repeatedFailures: number;
  fails: number;
  flaky: boolean;
  /** It has passed to the agent of `maker.escalate`. */
  escalated?: boolean;
  parked?: Question;
  deadEnds: DeadEnd[];
  observed?: Observed;
  /** Set once its measure has given a figure. */
  series?: Series;
  /** What a council has said since the last verdict. */
  opinions?: Opinion[];
  /** The last tree on which another criterion's checker doubted it, with the findings that no verdict has weighed yet. */
  doubted?: Pick<Payloads["doubted"], "tree" | "findings">;
  /** Its unfinished work while another criterion has its turn: the ref, and the trees without and with it. */
  shelved?: { ref: string; from: string; to: string; conflicts?: boolean };
  /** A maker asked a question about green work, and no maker has had the reply yet. */
  unheard?: boolean;
}

export interface OpenIteration extends Readonly<Payloads["iteration-started"]> {
  at: string;
  /** The proofs of the tree it started from. */
  before: Map<string, Proof>;
  attempt?: Payloads["attempt"];
  setAside?: Payloads["set-aside"];
  suspended?: boolean;
}

export interface Pin {
  tree: string;
  /** The hash of each check's baseline, by the digest of its command. */
  records: Map<string, string>;
}

export const pinAt = (tree: string): Pin => ({ tree, records: new Map() });

/** An attempt that was set aside, and that a person may still accept. */
export interface Rejected {
  iteration: number;
  criterion: string;
  cause: Payloads["set-aside"]["cause"];
  summary: string;
  ref: string;
  /** It left conflict markers, so nobody can accept it. */
  hasMarkers?: boolean;
  /** The trees before and after it. */
  from: string;
  to: string;
  /** `to`, with the files that were left out of it because they hold secrets. */
  withSecrets?: string;
}

/** One criterion's iterations in a row, of which nothing has landed. */
interface UnlandedWork {
  criterion: string;
  /** The tree before them, and what was known of it. */
  from: string;
  before: Pick<Campaign, "proofs" | "binding" | "remarks" | "pin" | "allowed">;
  /** The latest commit message from an attempt that stayed. */
  message?: string;
}

export interface Campaign {
  startedAt: string;
  terms: Terms;
  /** The tree and commit of the baseline, the branch that was checked out then, and whether it holds the user's uncommitted work. */
  baseline: { tree: string; head: string; base?: string; uncommitted?: boolean };
  pin: Pin;
  /** What the guard last let through, for the checker and the report. */
  remarks: string[];
  /** What it had let through the time before. */
  earlierRemarks?: string[];
  rejected: Rejected[];
  /** The referee's rulings, by their key. */
  rulings: Map<string, Ruling>;
  /** The changes to judge files that are part of the work, each with its commit once it has landed. */
  allowed: (AllowedChange & { commit?: string })[];
  /** The work so far, landed or not. */
  tree: string;
  /** The commit of the loop's branch that it builds on. */
  head: string;
  iterations: number;
  calls: number;
  /** Maker calls in a row that failed and changed nothing, and the log of the last. */
  trouble: { calls: number; log: string };
  /** The programs that the last maker left running, and that were ended. */
  leftRunning?: string[];
  /** The iteration of the latest verdict. */
  judgedAt: number;
  spent: Spent;
  meters: { tokens: Meter; usd: Meter };
  /** The latest proof of each check, by its definition. */
  proofs: Map<string, Proof & { at?: string }>;
  /** The definitions of the gates that have been green, and must stay so. */
  binding: Set<string>;
  histories: Map<string, History>;
  items: Map<string, ItemRecord>;
  plans: Plans;
  open?: OpenIteration;
  unlandedWork?: UnlandedWork;
  /** When the latest maker had finished, in milliseconds since the epoch. */
  madeAt?: number;
  /** The latest crew, with the lanes that are not merged yet. */
  crew?: Payloads["crew-started"] & { at: string };
  landed?: Payloads["landed"];
  /** The last landed commit that `proofloop merge` has brought in. */
  merged?: string;
  landRefused?: Payloads["land-refused"];
  met: boolean;
}

export interface State {
  events: number;
  campaign?: Campaign;
  /** The latest verdict on each criterion. It outlives its campaign, since it names its tree and definition. */
  verdicts: Map<string, Verdict>;
  byproducts: { created: Set<string>; rewritten: Set<string>; empty: Set<string> };
  /** The latest notes. */
  notes: { at: string; text: string }[];
  operator: Operator;
  lessons: Lessons;
  waiting?: Payloads["waiting"];
  workspace?: WorkspaceRecord;
  /**
   * Makers have worked in the user's folder since a goal was last met, so its ignored files may be theirs. `until` is when
   * the latest had finished, and `originTree` is what the user's own dependencies were installed for.
   */
  makersInPlace?: { until: number; originTree: string };
  /** A run that has started and not ended: it is alive, or it crashed. `clock` is the time of its last event. */
  run?: {
    mark: string;
    started: number;
    clock: number;
    suspended?: boolean;
    fallbacks?: Record<string, Payloads["fallback"]>;
  };
  /** The agent calls under way. */
  calls: (Payloads["call-started"] & { at: string })[];
  /** The call that ended last. */
  endedCall?: Payloads["call-started"];
  ending?: Ending & { at: string };
  /** Why the last run was refused after it had started. */
  refusal?: string;
  /** The last run made the user's uncommitted work a commit on the loop's branch. */
  tookUncommitted?: boolean;
  /** The contract's file changed during the last run, once a maker had started. */
  contractEdited?: boolean;
}

export type Listener = (event: LedgerEvent, state: State) => void;

/** The criterion whose work lies on top of the tree and has not landed. */
export const ownerOfWork = ({ unlandedWork, tree }: Campaign): string | undefined =>
  unlandedWork?.from === tree ? undefined : unlandedWork?.criterion;

export const emptyState = (): State => ({
  events: 0,
  notes: [],
  calls: [],
  operator: emptyOperator(),
  lessons: emptyLessons(),
  verdicts: new Map(),
  byproducts: { created: new Set(), rewritten: new Set(), empty: new Set() },
});

export function historyOf(campaign: Campaign, criterion: string): History {
  const history = campaign.histories.get(criterion) ?? {
    attempts: 0,
    fingerprints: new Set(),
    lowest: new Map(),
    mixedRuns: { all: 0, red: 0 },
    repeatedFailures: 0,
    fails: 0,
    flaky: false,
    deadEnds: [],
  };
  campaign.histories.set(criterion, history);
  return history;
}

/** Whether a check's latest proof ran on `tree` and failed. */
export function wasRedOn({ proofs }: Campaign, definition: string, tree: string | undefined): boolean {
  const proof = proofs.get(definition);
  return (
    proof !== undefined &&
    proof.tree === tree &&
    !proof.green &&
    proof.problem !== "missing" &&
    proof.problem !== "weakened"
  );
}
