import { mkdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { AgentFailure, Role, Usage } from "proofloop/sdk";
import * as v from "valibot";
import { readText } from "../system/files.ts";
import { BoundedLog, Tail } from "../system/log.ts";
import type { Places } from "../system/places.ts";
import { type Exit, supervise } from "../system/supervise.ts";
import { oneLine } from "../system/text.ts";
import { campaignOf, Halt, logName, type Run } from "./context.ts";
import { launchOf } from "./launch.ts";
import { charged } from "./stop.ts";

export interface Call extends Exit {
  reply: string;
  failure?: AgentFailure;
  /** How often the agent used a tool. Zero says nothing unless its adapter has `abilities.toolActivity`. */
  toolCalls: number;
  /** The agent removed or rewrote the ledger. */
  touchedLedger: boolean;
}

const REPLY_LIMIT = 256_000;
const LINE_LIMIT = 4_000_000;

const Figure = v.fallback(v.optional(v.pipe(v.number(), v.finite(), v.minValue(0))), undefined);
const Figures = v.object({ inputTokens: Figure, outputTokens: Figure, usd: Figure });

const usageFile = (places: Places, log: string): string => join(places.vault, "usage", `${basename(log, ".log")}.json`);

/** What the call with this log wrote to its usage file. Whatever cannot be read is unknown. */
export function reportedUsage(places: Places, log: string): Usage | undefined {
  try {
    return v.parse(Figures, JSON.parse(readText(usageFile(places, log), 65_536)));
  } catch {
    return undefined;
  }
}

/** Runs one fresh agent process to its end, and records what it cost. */
export async function callAgent(run: Run, role: Role, criterion: string, prompt: string): Promise<Call> {
  const { contract, ledger, places, workspace } = run;
  const { spent, meters, iterations } = campaignOf(run);
  const cap = contract.budget.usd;
  const remainingUsd = cap && Number((cap - charged(spent.usd, meters.usd)).toFixed(6));
  const adapter = run.adapters[role];
  const launch = await launchOf(adapter, contract, { role, prompt, directory: workspace.directory, remainingUsd });

  const logPath = logName(run, role);
  const [log, usagePath] = [new BoundedLog(join(places.home, logPath), ledger.redact), usageFile(places, logPath)];
  mkdirSync(dirname(usagePath), { recursive: true });
  rmSync(usagePath, { force: true });
  ledger.record({ type: "call-started", role, agent: adapter.name, criterion, log: logPath });
  const restorations = ledger.restorations;

  const read = adapter.reader(launch.request);
  let toolCalls = 0;
  let reply = new Tail(REPLY_LIMIT);
  let streamed: Usage | undefined;
  let failure: AgentFailure | undefined;
  const exit = await workspace.exposed(() =>
    supervise({
      ...launch,
      cwd: workspace.directory,
      env: {
        ...launch.env,
        PROOFLOOP_ROLE: role,
        PROOFLOOP_ITERATION: String(iterations),
        PROOFLOOP_CRITERION: criterion,
        PROOFLOOP_USAGE_FILE: usagePath,
      },
      timeoutMs: contract.budget.iterationTime,
      silenceMs: contract.budget.silence,
      signal: run.signal,
      lineLimit: LINE_LIMIT,
      onLine(line, stream) {
        log.line(line);
        for (const event of stream === "stdout" ? read(line) : []) {
          if (event.type === "reply") reply = new Tail(REPLY_LIMIT);
          if (event.type === "reply" || event.type === "text") reply.add(event.text);
          if (event.type === "tool") toolCalls++;
          if (event.type === "usage") streamed = v.parse(Figures, event.usage);
          if (event.type === "failure") failure = { ...event.failure, message: oneLine(event.failure.message, 500) };
        }
      },
    }),
  );

  const usage = streamed ?? reportedUsage(places, logPath) ?? {};
  ledger.record({
    type: "call-ended",
    role,
    usage,
    ended: exit.ended,
    exit: exit.code,
    durationMs: exit.durationMs,
    failure,
  });
  log.close();
  rmSync(usagePath, { force: true });
  return { ...exit, reply: reply.text(), failure, toolCalls, touchedLedger: ledger.restorations > restorations };
}

/** Ends the run if the call shows that calling again is useless. */
export function requireWorkingAgent(role: Role, { ended, failure }: Call): void {
  if (ended === "missing") throw new Halt("needs-human", `The ${role}'s program can no longer be started.`);
  if (failure?.kind === "authentication" || failure?.kind === "billing") {
    throw new Halt("needs-human", `The ${role} cannot work (${failure.kind}): ${failure.message}`);
  }
}
