// One process of one agent, from its launch to what it cost.

import { mkdirSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Abilities, AgentFailure, JsonSchema, Role, Usage } from "proofloop/sdk";
import type { Contract } from "../contract/schema.ts";
import type { Payloads } from "../ledger/events.ts";
import { writeWhole } from "../system/files.ts";
import { BoundedLog } from "../system/log.ts";
import type { Paths } from "../system/loop-paths.ts";
import type { Exit, Job } from "../system/processes/supervise.ts";
import { supervise } from "../system/processes/supervise.ts";
import type { Secrets } from "../system/secrets.ts";
import { oneLine } from "../system/text.ts";
import type { Folder } from "../workspace/folder.ts";
import { converse } from "./converse.ts";
import type { Allowance } from "./cost.ts";
import { finalUsage, priced } from "./cost.ts";
import type { Agent } from "./launch.ts";
import { launchOf } from "./launch.ts";
import type { ToolUse } from "./listen.ts";
import { listenTo } from "./listen.ts";
import { agentSandbox } from "./sandbox.ts";
import { Transcript } from "./transcript.ts";
import { reportedUsage, usageFile } from "./usage-file.ts";

export interface AgentCall {
  role: Role;
  /** To an adapter, a planner is a maker, and a referee is a checker that only reads. So every adapter can start both. */
  as?: Payloads["call-started"]["as"];
  /** Its output may hold hidden tests. */
  seesHidden?: boolean;
  criterion: string;
  iteration: number;
  prompt: string;
  folder: Pick<Folder, "directory" | "env" | "exposed" | "sandbox">;
  /** A file in the loop's home that the prompt points to. A maker can read no other. */
  handed?: string;
  /** A checker may run commands and write new files in its folder. */
  mayRun?: boolean;
  /** The schema of the object that has to end the reply. */
  replySchema?: JsonSchema;
}

export interface CallSetting {
  contract: Contract;
  paths: Paths;
  secrets: Secrets;
  signal: AbortSignal;
  /** The path of its log, from the loop's home. */
  logPath: string;
  /** What it may spend. */
  left: Allowance;
  /** Called once the agent is sure to be started. */
  onStart(): void;
  onTool(use: ToolUse): void;
}

export interface AgentResult extends Exit {
  reply: string;
  usage: Usage;
  failure?: AgentFailure;
  /** Those of the agent that was called, which may be a fallback. */
  abilities: Abilities;
  /** How often the agent used a tool. Zero says nothing unless it has `abilities.toolActivity`. */
  toolCalls: number;
  /** The failure is the adapter's own. */
  adapterBroke?: boolean;
  /** What the sandbox kept it from doing, if it failed. */
  blocked?: string;
}

export interface Call extends AgentResult {
  /** The agent removed or rewrote the ledger. */
  touchedLedger: boolean;
  /** The cap that kept the agent from finishing. */
  cutBy?: keyof Allowance;
}

const LINE_LIMIT = 4_000_000;
const PROGRAMS_NAMED = 10;

/** `onEnd` must record the cost: after it, nothing is left from which a later run could read that. */
export async function runAgent<Result>(
  { adapter, settings }: Agent,
  call: AgentCall,
  setting: CallSetting,
  onEnd: (result: AgentResult) => Result,
): Promise<Result> {
  const { role, folder, mayRun, replySchema } = call;
  const { contract, paths, logPath, left, onTool, secrets } = setting;
  secrets.learnVariables(settings.env ?? {});
  const [prompt, { redact }] = [secrets.hideKnown(call.prompt), secrets];
  const [usagePath, scratch] = [usageFile(paths, logPath), join(paths.vault, `scratch${call.iteration}`)];
  const checkout = folder.directory === paths.project ? undefined : paths.project;
  const asked = { role, prompt, mayRun, checkout, directory: folder.directory, scratch, replySchema };
  const remaining = { remainingUsd: left.usd, remainingTokens: left.tokens };
  const { request, files = {}, ...launch } = await launchOf(adapter, contract, { ...asked, ...remaining }, settings);
  secrets.learnVariables({ API_KEY: request.endpoint?.key });

  const log = new BoundedLog(resolve(paths.home, logPath), redact);
  const clear = (): void => {
    for (const path of [usagePath, scratch]) rmSync(path, { recursive: true, force: true });
  };
  clear();
  for (const needed of [dirname(usagePath), scratch]) mkdirSync(needed, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeWhole(join(scratch, name), text);
  const sandbox = await agentSandbox(call, setting, launch, [scratch, dirname(usagePath)]);
  setting.onStart();

  const transcript = new Transcript(adapter, request);
  using listener = listenTo({ paths, logPath, log, redact, transcript, left, onTool, prices: settings.prices });
  const start = (job: Job): Promise<Exit> =>
    adapter.converse ? converse(adapter, request, job, listener.take) : supervise(job);
  const exit = await folder.exposed(() =>
    start({
      ...launch,
      cwd: folder.directory,
      sandbox,
      env: {
        ...folder.env,
        ...launch.env,
        PROOFLOOP_ROLE: call.as === "referee" || call.as === "planner" ? call.as : role,
        PROOFLOOP_ITERATION: String(call.iteration),
        PROOFLOOP_CRITERION: call.criterion,
        PROOFLOOP_USAGE_FILE: usagePath,
      },
      timeoutMs: contract.budget.iterationTime,
      silenceMs: contract.budget.silence,
      signal: AbortSignal.any([setting.signal, listener.cut]),
      lineLimit: LINE_LIMIT,
      onLine: listener.onLine,
    }),
  );
  transcript.end({ code: exit.ended === "exited" ? exit.code : undefined, stderr: listener.stderr.text() });
  log.close();

  const leftRunning = [...new Set([...transcript.leftRunning, ...(exit.leftRunning ?? [])])].slice(0, PROGRAMS_NAMED);
  const result = onEnd({
    ...listener.linger.exitOf(exit, transcript.failure !== undefined),
    leftRunning: leftRunning.length > 0 ? leftRunning : undefined,
    reply: transcript.reply,
    usage: priced(finalUsage(transcript, reportedUsage(paths, logPath)), settings.prices),
    failure: transcript.failure && { ...transcript.failure, message: oneLine(redact(transcript.failure.message), 500) },
    abilities: adapter.abilities ?? {},
    toolCalls: transcript.toolCalls,
    adapterBroke: transcript.broken,
    blocked: exit.code === 0 ? undefined : sandbox?.explain(listener.stderr.text(), folder.directory),
  });
  clear();
  listener.throwIfTroubled();
  return result;
}
