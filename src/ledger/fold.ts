// How each event changes the state. Nothing else does.
import { type EventType, isByHand, type LedgerEvent, type Payloads } from "./events.ts";
import { pinAt } from "./judge-events.ts";
import { applyToLessons } from "./lessons.ts";
import { applyToOperator } from "./operator.ts";
import { type Campaign, historyOf, type Meter, type State, wasRedOn } from "./state.ts";

const DEAD_ENDS_KEPT = 5;
const NOTES_KEPT = 20;

const emptyMeter = (): Meter => ({ unknownCalls: 0, dearest: undefined, silent: 0, cut: 0 });

function newCampaign({ terms, tree, head, base }: Payloads["campaign-started"], at: string): Campaign {
  return {
    startedAt: at,
    terms,
    baseline: { tree, head, base },
    tree,
    pin: pinAt(tree),
    remarks: [],
    rejected: [],
    iterations: 0,
    calls: 0,
    trouble: { calls: 0, log: "" },
    judgedAt: 0,
    spent: { ms: 0, inputTokens: 0, outputTokens: 0, tokens: 0, usd: 0 },
    meters: { tokens: emptyMeter(), usd: emptyMeter() },
    proofs: new Map(),
    binding: new Set(),
    histories: new Map(),
    met: false,
  };
}

function reopen(campaign: Campaign, state: State, only?: string): void {
  for (const [id, history] of campaign.histories) {
    if (id !== (only ?? id)) continue;
    if (state.verdicts.get(id)?.verdict === "escalate") state.verdicts.delete(id);
    Object.assign(history, { parked: undefined, fruitless: 0, fails: 0 });
  }
}

function meter(gauge: Meter, figure: number | undefined, ended: LedgerEvent<"call-ended">["ended"]): void {
  if (figure !== undefined) gauge.dearest = Math.max(gauge.dearest ?? 0, figure);
  if (figure !== undefined || ended === "missing") return;
  gauge.unknownCalls++;
  gauge[ended === "exited" ? "silent" : "cut"]++;
}

type CampaignRules = { [T in EventType]?: (campaign: Campaign, event: LedgerEvent<T>, state: State) => void };

const CAMPAIGN_RULES: CampaignRules = {
  "run-started"(campaign, { lostMs = 0, workspace }) {
    if (!campaign.met) campaign.spent.ms += lostMs;
    if (campaign.open && workspace) campaign.open.suspended = false;
    // The hook may have been mended since.
    campaign.landRefused = undefined;
    campaign.trouble.calls = 0;
  },
  steered: (campaign, _event, state) => reopen(campaign, state),
  answered: (campaign, { criterion }, state) => reopen(campaign, state, criterion),
  "steering-file"(campaign, { content, betweenRuns }, state) {
    if (content && betweenRuns) reopen(campaign, state);
  },
  bookkeeping(campaign, { from, tree }, { verdicts }) {
    campaign.tree = tree;
    for (const [key, proof] of campaign.proofs) if (proof.tree === from) campaign.proofs.set(key, { ...proof, tree });
    for (const [id, verdict] of verdicts) if (verdict.tree === from) verdicts.set(id, { ...verdict, tree });
  },
  "run-refused"(campaign, _event, state) {
    // A baseline taken with a broken set-up is worth nothing.
    if (campaign.calls === 0 && !campaign.met) state.campaign = undefined;
  },
  "run-ended"(campaign, { reason }) {
    if (reason === "goal-met") campaign.met = true;
  },
  "contract-changed"(campaign, { terms }, state) {
    for (const { id, observe } of terms.criteria) if (!observe) historyOf(campaign, id).observed = undefined;
    campaign.terms = terms;
    for (const gauge of Object.values(campaign.meters)) Object.assign(gauge, { silent: 0, cut: 0 });
    reopen(campaign, state);
  },
  "tree-changed"(campaign, { tree, by }, state) {
    campaign.tree = tree;
    if (by === "person") reopen(campaign, state);
  },
  proof(campaign, proof, { verdicts }) {
    if (!proof.definition) return;
    const wavered = proof.green && wasRedOn(campaign, proof.definition, proof.tree);
    campaign.proofs.set(proof.definition, proof);
    if (proof.gate !== undefined && proof.green && !campaign.open) campaign.binding.add(proof.definition);
    if (proof.criterion === undefined) return;
    const history = historyOf(campaign, proof.criterion);
    if (proof.problem === "flaky" || wavered) history.flaky = true;
    // A pass vouched for a green proof. Whatever makes that tree green again has not been judged.
    const last = verdicts.get(proof.criterion);
    if (last?.verdict === "pass" && wasRedOn(campaign, last.definition, last.tree)) verdicts.delete(proof.criterion);
    if (proof.fingerprint && campaign.open?.criterion !== proof.criterion) history.fingerprints.add(proof.fingerprint);
  },
  "crew-started"(campaign, { tree, lanes }) {
    campaign.iterations += lanes.length;
    campaign.crew = { tree, lanes: [...lanes] };
  },
  "iteration-started"(campaign, event) {
    if (!campaign.crew?.lanes.shift()) campaign.iterations++;
    campaign.open = { ...event, before: new Map(campaign.proofs) };
    historyOf(campaign, event.criterion).since ??= event.tree;
  },
  "iteration-suspended"({ open }) {
    if (open) open.suspended = true;
  },
  "call-started"(campaign, { role, log }) {
    if (role === "maker") campaign.trouble.log = log;
    campaign.calls++;
  },
  "call-ended"({ spent, meters, trouble }, { role, usage: { inputTokens, outputTokens, usd }, ended, exit, failure }) {
    const failed = failure
      ? failure.kind === "permission" || failure.kind === "other"
      : ended === "exited" && exit !== 0;
    if (role === "maker") trouble.calls = failed ? trouble.calls + 1 : 0;
    const tokens = (inputTokens ?? outputTokens) === undefined ? undefined : (inputTokens ?? 0) + (outputTokens ?? 0);
    spent.inputTokens += inputTokens ?? 0;
    spent.outputTokens += outputTokens ?? 0;
    spent.tokens += tokens ?? 0;
    // Rounded, so that ten calls of $0.10 reach a cap of $1.
    spent.usd = Number((spent.usd + (usd ?? 0)).toFixed(9));
    // A call that failed may well have reported its usage, had it finished.
    const end = failure && ended === "exited" ? "aborted" : ended;
    meter(meters.tokens, tokens, end);
    meter(meters.usd, usd, end);
  },
  attempt(campaign, event) {
    if (event.changed > 0 || event.blocked || event.tampering.length > 0) campaign.trouble.calls = 0;
    campaign.tree = event.tree;
    if (campaign.open) campaign.open.attempt = event;
  },
  "set-aside"(campaign, event) {
    campaign.tree = event.tree;
    if (!campaign.open) return;
    campaign.open.setAside = event;
    const { iteration, cause, summary, ref, tree: from } = event;
    const { criterion, attempt } = campaign.open;
    campaign.rejected.push({ iteration, criterion, cause, summary, ref, from, to: attempt?.tree ?? from });
    campaign.proofs = new Map(campaign.open.before);
  },
  pinned(campaign, { tree }) {
    campaign.pin = pinAt(tree);
  },
  baseline({ pin }, { definition, record }) {
    pin.records.set(definition, record);
  },
  remarks(campaign, { remarks, watch }) {
    campaign.remarks = watch ? [...remarks, watch.summary] : remarks;
  },
  accepted(campaign, { iteration, criterion, tree }, state) {
    Object.assign(campaign, { tree, pin: pinAt(tree) });
    campaign.remarks = [
      `A person accepted the attempt of iteration ${iteration}, with its changes to the judge files.`,
    ];
    campaign.rejected = campaign.rejected.filter((attempt) => attempt.iteration !== iteration);
    historyOf(campaign, criterion).attempts++;
    reopen(campaign, state);
  },
  observation(campaign, event) {
    const history = historyOf(campaign, event.criterion);
    const before = event.when === "after" && history.observed?.before;
    history.observed = { ...(before ? { before, after: event } : { before: event }), latest: event.digest };
  },
  opinion(campaign, event) {
    const history = historyOf(campaign, event.criterion);
    history.opinions = [...(history.opinions ?? []), event];
  },
  verdict(campaign, event, state) {
    historyOf(campaign, event.criterion).opinions = undefined;
    state.verdicts.set(event.criterion, event);
    campaign.judgedAt = campaign.iterations;
    if (event.verdict === "fail") historyOf(campaign, event.criterion).fails++;
  },
  parked(campaign, { criterion, question, options, by }) {
    historyOf(campaign, criterion).parked = { question, options, by };
  },
  landed(campaign, event) {
    campaign.landed = event;
  },
  "land-refused"(campaign, event) {
    campaign.landRefused = event;
  },
  "iteration-ended"(campaign, { iteration, criterion, outcome, summary, fingerprint }) {
    const history = historyOf(campaign, criterion);
    const account = campaign.open?.attempt?.account;
    campaign.open = undefined;
    for (const [definition, proof] of campaign.proofs) {
      if (proof.gate !== undefined && proof.green && proof.tree === campaign.tree) campaign.binding.add(definition);
    }
    if (outcome === "unstarted") campaign.iterations--;
    if (!["conflict", "unstarted", "interrupted", "violation", "drift", "parked"].includes(outcome)) history.attempts++;
    if (outcome === "verified") history.fruitless = 0;
    // An agent that does not work is no evidence about the criterion.
    if (fingerprint && campaign.trouble.calls === 0) {
      history.fruitless = history.fingerprints.has(fingerprint) ? history.fruitless + 1 : 0;
      history.fingerprints.add(fingerprint);
    }
    if (summary) history.deadEnds = [...history.deadEnds, { iteration, summary, account }].slice(-DEAD_ENDS_KEPT);
  },
};

/** Time counts between the events of one run, and so never between runs. */
function tick(state: State, event: LedgerEvent): void {
  const now = Date.parse(event.at);
  if (event.type === "run-started") state.run = { mark: event.mark, clock: now };
  if (!state.run || isByHand(event) || event.type === "ledger-restored") return;
  if (state.campaign && !state.campaign.met) state.campaign.spent.ms += Math.max(0, now - state.run.clock);
  state.run.clock = now;
}

/** Changes `state` by one event. A type that this release does not know changes nothing. */
export function apply(state: State, event: LedgerEvent): void {
  state.events++;
  tick(state, event);
  applyToOperator(state.operator, event);
  applyToLessons(state.lessons, event);
  if (!isByHand(event)) state.waiting = event.type === "waiting" ? event : undefined;
  switch (event.type) {
    case "note":
      state.notes = [...state.notes, { at: event.at, text: event.text }].slice(-NOTES_KEPT);
      break;
    case "run-started":
      state.workspace = event.workspace ?? state.workspace;
      state.ending = undefined;
      break;
    case "run-refused":
    case "run-paused":
      state.run = undefined;
      break;
    case "run-ended":
      state.run = undefined;
      state.ending = { reason: event.reason, detail: event.detail, at: event.at };
      break;
    case "campaign-started":
      state.campaign = newCampaign(event, event.at);
      for (const [id, { verdict }] of state.verdicts) if (verdict === "escalate") state.verdicts.delete(id);
      break;
    case "call-started":
      state.calls.push(event);
      break;
    case "fallback":
      if (state.run) state.run.fallbacks = { ...state.run.fallbacks, [event.role]: event };
      break;
    case "call-ended":
      state.calls = state.calls.filter(({ log }) => log !== (event.log ?? log));
      break;
    case "byproducts":
      for (const path of event.created) state.byproducts.created.add(path);
      for (const path of event.rewritten) state.byproducts.rewritten.add(path);
      for (const path of event.empty ?? []) state.byproducts.empty.add(path);
      for (const path of event.filled ?? []) state.byproducts.created.delete(path);
      break;
  }
  const rule = CAMPAIGN_RULES[event.type] as
    | ((campaign: Campaign, event: LedgerEvent, state: State) => void)
    | undefined;
  if (state.campaign) rule?.(state.campaign, event, state);
}
