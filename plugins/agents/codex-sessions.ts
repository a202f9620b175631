// Codex prints usage only when a turn succeeds, and never a subagent's. Its session logs have both, as they happen.
import { closeSync, existsSync, openSync, readdirSync, readSync } from "node:fs";
import { join } from "node:path";
import type { AgentRequest } from "proofloop/sdk";
import * as v from "valibot";
import { jsonLine } from "./support/stream.ts";
import { type TokenCount, Tokens, total } from "./support/tokens.ts";
import { homeOf } from "./support/trust.ts";

export const codexHome = (env: AgentRequest["env"]): string => env.CODEX_HOME || join(homeOf(env), ".codex");

export const CodexUsage = v.pipe(
  v.object({
    input_tokens: v.number(),
    cached_input_tokens: Tokens,
    cache_write_input_tokens: Tokens,
    output_tokens: Tokens,
  }),
  v.transform(
    (usage): TokenCount => ({
      inputTokens: usage.input_tokens,
      cacheReadTokens: usage.cached_input_tokens,
      cacheWriteTokens: usage.cache_write_input_tokens,
      outputTokens: usage.output_tokens,
    }),
  ),
);

const Limit = v.nullish(v.object({ used_percent: v.number(), resets_at: v.nullish(v.number(), 0) }));

const parse = jsonLine(
  v.variant("type", [
    v.object({
      type: v.literal("session_meta"),
      payload: v.object({ id: v.string(), parent_thread_id: v.nullish(v.string(), "") }),
    }),
    v.object({
      type: v.literal("event_msg"),
      payload: v.object({
        type: v.literal("token_count"),
        info: v.nullish(v.object({ total_token_usage: CodexUsage })),
        rate_limits: v.nullish(v.object({ primary: Limit, secondary: Limit })),
      }),
    }),
  ]),
);

interface Log {
  offset: number;
  thread?: string;
  foreign?: boolean;
}

/** The whole lines that `file` has gained. */
function* newLines(file: string, log: Log): Generator<string> {
  const [descriptor, chunk] = [openSync(file, "r"), Buffer.allocUnsafe(65_536)];
  try {
    let pieces: Buffer[] = [];
    for (let position = log.offset; ; ) {
      const bytes = chunk.subarray(0, readSync(descriptor, chunk, 0, chunk.length, position));
      if (bytes.length === 0) return;
      const end = bytes.indexOf("\n");
      pieces.push(Buffer.from(end < 0 ? bytes : bytes.subarray(0, end)));
      position += end < 0 ? bytes.length : end + 1;
      if (end < 0) continue;
      log.offset = position;
      yield Buffer.concat(pieces).toString();
      pieces = [];
    }
  } finally {
    closeSync(descriptor);
  }
}

const DAY_MS = 86_400_000;

/** Follows the logs of one thread and of its subagents. */
export class SessionLogs {
  /** When the last of the exhausted rate limits ends. */
  resetsAt: number | undefined;
  private readonly logs = new Map<string, Log>();
  private readonly threads = new Map<string, TokenCount | undefined>();
  private readonly started = Date.now();
  private readonly root: string;
  private readonly thread: string;
  private settled: TokenCount | undefined;

  constructor(thread: string, env: AgentRequest["env"]) {
    this.thread = thread;
    this.threads.set(thread, undefined);
    this.root = join(codexHome(env), "sessions");
  }

  /** Takes the thread's own closing figure in place of its log's. */
  settle(usage: TokenCount): void {
    this.settled = usage;
  }

  usage(): TokenCount | undefined {
    for (const file of this.files()) this.follow(file);
    if (this.settled) this.threads.set(this.thread, this.settled);
    const known = [...this.threads.values()].filter((usage) => usage !== undefined);
    return known.length > 0 ? total(known) : undefined;
  }

  /** The folders are named by the local date. A name ends in the thread's id, and ids sort by age. */
  private files(): string[] {
    const files: string[] = [];
    for (let time = this.started - DAY_MS; time <= Date.now() + DAY_MS; time += DAY_MS) {
      const folder = join(this.root, ...new Date(time).toISOString().slice(0, 10).split("-"));
      const names = existsSync(folder) ? readdirSync(folder).sort() : [];
      const recent = names.filter((name) => name.endsWith(".jsonl") && name.slice(-42, -6) >= this.thread);
      files.push(...recent.map((name) => join(folder, name)));
    }
    return files;
  }

  private follow(file: string): void {
    const log = this.logs.get(file) ?? { offset: 0 };
    this.logs.set(file, log);
    for (const line of log.foreign ? [] : newLines(file, log)) {
      const record = parse(line);
      if (record?.type === "session_meta" && !log.thread) {
        const { id, parent_thread_id: parent } = record.payload;
        log.thread = id;
        log.foreign = id !== this.thread && !this.threads.has(parent);
        if (log.foreign) return;
        this.threads.set(id, this.threads.get(id));
      }
      if (record?.type !== "event_msg" || !log.thread) continue;
      const { info, rate_limits: limits } = record.payload;
      if (info) this.threads.set(log.thread, info.total_token_usage);
      const resets = [limits?.primary, limits?.secondary].map((limit) =>
        limit && limit.used_percent >= 100 ? limit.resets_at * 1000 : 0,
      );
      this.resetsAt = Math.max(...resets) || undefined;
    }
  }
}
