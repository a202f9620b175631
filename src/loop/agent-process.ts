// One process of one agent, from its launch to the record of what it cost.
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Abilities, AgentEvent, AgentFailure, Role } from "proofloop/sdk";
import { writeWhole } from "../system/files.ts";
import { BoundedLog, Tail } from "../system/log.ts";
import { type Redact, redactorFor } from "../system/secrets.ts";
import { type Exit, type Job, type Stream, supervise } from "../system/supervise.ts";
import { oneLine } from "../system/text.ts";
import { openNotice } from "./activity.ts";
import { campaignOf, logName, type Run } from "./context.ts";
import { converse } from "./converse.ts";
import { type Allowance, crossedCap, finalUsage, priced } from "./cost.ts";
import { type Agent, launchOf } from "./launch.ts";
import { narrator } from "./narrate.ts";
import { allowanceFor, chargeLane } from "./spending.ts";
import { Transcript } from "./transcript.ts";
import { reportedUsage, usageFile } from "./usage-file.ts";

export interface Call extends Exit {
  reply: string;
  failure?: AgentFailure;
  /** Those of the agent that was called, which may be a fallback. */
  abilities: Abilities;
  /** How often the agent used a tool. Zero says nothing unless it has `abilities.toolActivity`. */
  toolCalls: number;
  /** The agent removed or rewrote the ledger. */
  touchedLedger: boolean;
  /** The cap that kept the agent from finishing. */
  cutBy?: keyof Allowance;
  /** The failure is the adapter's own. */
  adapterBroke?: boolean;
}

const LINE_LIMIT = 4_000_000;
const STDERR_KEPT = 2000;
const FIRST_TOOLS_RECORDED = 10;
const LATER_TOOLS_EVERY_MS = 10_000;

/** Shows what the agent is doing. The ledger gets a sample, so that it stays small; the log has every use. */
function activityRecorder(
  { ledger }: Run,
  role: Role,
  criterion: string,
  redact: Redact,
): (tool: { name: string; detail?: string }) => void {
  let [count, recordedAt] = [0, 0];
  return ({ name, detail }) => {
    if (++count > FIRST_TOOLS_RECORDED && Date.now() - recordedAt < LATER_TOOLS_EVERY_MS) return;
    recordedAt = Date.now();
    ledger.record({
      type: "tool",
      role,
      criterion,
      count,
      name: oneLine(name, 60),
      detail: detail && oneLine(redact(detail), 160),
    });
  };
}

export async function runAgent(run: Run, agent: Agent, role: Role, criterion: string, prompt: string): Promise<Call> {
  const { contract, ledger, places, workspace } = run;
  const { adapter, settings } = agent;
  const left = allowanceFor(run);
  const [logPath, scratch] = [
    logName(run, run.lane ? `${role}-${run.lane.iteration}` : role),
    join(places.vault, `scratch${run.lane?.iteration ?? ""}`),
  ];
  const usagePath = usageFile(places, logPath);
  const asked = { role, prompt, directory: workspace.directory, remainingUsd: left.usd, scratch };
  const { request, files = {}, ...launch } = await launchOf(adapter, contract, asked, settings);

  const ownSecrets = settings.env && redactorFor(places.project, settings.env);
  const redact: Redact = ownSecrets ? (text) => ownSecrets(ledger.redact(text)) : ledger.redact;
  const log = new BoundedLog(join(places.home, logPath), redact);
  const clear = (): void => {
    for (const path of [usagePath, scratch]) rmSync(path, { recursive: true, force: true });
  };
  clear();
  for (const folder of [join(usagePath, ".."), scratch]) mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeWhole(join(scratch, name), text);
  ledger.record({ type: "call-started", role, agent: adapter.name, criterion, log: logPath });
  const restorations = ledger.restorations;

  const [transcript, stderr, cut] = [new Transcript(adapter, request), new Tail(STDERR_KEPT), new AbortController()];
  const showTool = activityRecorder(run, role, criterion, redact);
  using notice = openNotice(places, logPath, redact);
  const narrate = narrator(notice.post);
  let trouble: unknown;
  function react(event: AgentEvent): void {
    narrate(event);
    if (event.type === "tool") showTool(event);
    if (event.type !== "usage") return;
    const usage = priced(event.usage, settings.prices);
    writeWhole(usagePath, JSON.stringify(usage));
    if (!event.closing && crossedCap(usage, left)) cut.abort();
  }
  function onLine(line: string, stream: Stream): void {
    if (stream === "stderr") stderr.add(`${line}\n`);
    const events = stream === "stdout" ? transcript.line(line) : [];
    if (!events.some(({ type }) => type === "unlogged")) log.line(line);
    heed(events);
  }
  function heed(events: AgentEvent[]): void {
    try {
      events.forEach(react);
    } catch (error) {
      // Thrown from here, it would end this process with the agent still at work.
      trouble ??= error;
    }
    if (transcript.broken || trouble) cut.abort();
  }

  if (transcript.broken) cut.abort();
  const start = (job: Job): Promise<Exit> =>
    adapter.converse ? converse(adapter, request, job, (read) => heed(transcript.take(read))) : supervise(job);
  const exit = await workspace.exposed(() =>
    start({
      ...launch,
      cwd: workspace.directory,
      env: {
        ...launch.env,
        PROOFLOOP_ROLE: role,
        PROOFLOOP_ITERATION: String(
          run.lane?.iteration ?? campaignOf(run).open?.iteration ?? campaignOf(run).iterations,
        ),
        PROOFLOOP_CRITERION: criterion,
        PROOFLOOP_USAGE_FILE: usagePath,
      },
      timeoutMs: contract.budget.iterationTime,
      silenceMs: contract.budget.silence,
      signal: AbortSignal.any([run.signal, cut.signal]),
      lineLimit: LINE_LIMIT,
      onLine,
    }),
  );
  transcript.end({ code: exit.ended === "exited" ? exit.code : undefined, stderr: stderr.text() });
  log.close();

  const { toolCalls, broken: adapterBroke } = transcript;
  const usage = priced(finalUsage(transcript, reportedUsage(places, logPath)), settings.prices);
  const failure = transcript.failure && {
    ...transcript.failure,
    message: oneLine(redact(transcript.failure.message), 500),
  };
  const { ended, code, durationMs } = exit;
  const usedUp = chargeLane(run, usage) ?? crossedCap(usage, left);
  const cutBy = ended === "aborted" || failure ? usedUp : undefined;
  ledger.record({
    type: "call-ended",
    log: logPath,
    criterion,
    role,
    usage,
    ended,
    exit: code,
    durationMs,
    failure,
    cutBy,
    toolCalls: toolCalls || undefined,
  });
  clear();
  if (trouble) throw trouble;
  const reply = ownSecrets?.(transcript.reply) ?? transcript.reply;
  const { abilities = {} } = adapter;
  return {
    ...exit,
    reply,
    abilities,
    failure,
    toolCalls,
    cutBy,
    adapterBroke,
    touchedLedger: ledger.restorations > restorations,
  };
}
