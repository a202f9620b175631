// One process of one agent, from its launch to the record of what it cost.
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Abilities, AgentFailure, Role } from "proofloop/sdk";
import { campaignOf, logName, type Run } from "../loop/context.ts";
import { writeWhole } from "../system/files.ts";
import { BoundedLog } from "../system/log.ts";
import { type Exit, type Job, supervise } from "../system/processes/supervise.ts";
import { type Redact, redactorFor } from "../system/secrets.ts";
import { oneLine } from "../system/text.ts";
import { converse } from "./converse.ts";
import { type Allowance, crossedCap, finalUsage, priced } from "./cost.ts";
import { type Agent, launchOf } from "./launch.ts";
import { listenTo } from "./listen.ts";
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

export async function runAgent(run: Run, agent: Agent, role: Role, criterion: string, prompt: string): Promise<Call> {
  const { contract, ledger, paths, workspace } = run;
  const { adapter, settings } = agent;
  const left = allowanceFor(run);
  const [logPath, scratch] = [
    logName(run, run.lane ? `${role}-${run.lane.iteration}` : role),
    join(paths.vault, `scratch${run.lane?.iteration ?? ""}`),
  ];
  const usagePath = usageFile(paths, logPath);
  const asked = { role, prompt, directory: workspace.directory, remainingUsd: left.usd, scratch };
  const { request, files = {}, ...launch } = await launchOf(adapter, contract, asked, settings);

  const ownSecrets = settings.env && redactorFor(paths.project, settings.env);
  const redact: Redact = ownSecrets ? (text) => ownSecrets(ledger.redact(text)) : ledger.redact;
  const log = new BoundedLog(join(paths.home, logPath), redact);
  const clear = (): void => {
    for (const path of [usagePath, scratch]) rmSync(path, { recursive: true, force: true });
  };
  clear();
  for (const folder of [join(usagePath, ".."), scratch]) mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeWhole(join(scratch, name), text);
  ledger.record({ type: "call-started", role, agent: adapter.name, criterion, log: logPath });
  const restorations = ledger.restorations;

  const transcript = new Transcript(adapter, request);
  using listener = listenTo(run, { role, criterion, logPath, log, redact, transcript, left, prices: settings.prices });
  const start = (job: Job): Promise<Exit> =>
    adapter.converse ? converse(adapter, request, job, listener.take) : supervise(job);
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
      signal: AbortSignal.any([run.signal, listener.cut]),
      lineLimit: LINE_LIMIT,
      onLine: listener.onLine,
    }),
  );
  transcript.end({ code: exit.ended === "exited" ? exit.code : undefined, stderr: listener.stderr.text() });
  log.close();

  const { toolCalls, broken: adapterBroke } = transcript;
  const usage = priced(finalUsage(transcript, reportedUsage(paths, logPath)), settings.prices);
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
  listener.throwIfTroubled();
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
