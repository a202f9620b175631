import type { AssistantMessage } from "@earendil-works/pi-ai";
import { NO_TOKENS, plus, type TokenCount } from "../support/tokens.ts";
import { type Emit, Failure } from "./task.ts";

const CHARACTERS_PER_TOKEN = 4;
const REPORT_EVERY_MS = 500;

/** Sizes of a request and its reply, in characters. */
interface Sizes {
  sent: number;
  received: number;
}

const estimate = ({ sent, received }: Sizes): TokenCount => ({
  ...NO_TOKENS,
  inputTokens: Math.ceil(sent / CHARACTERS_PER_TOKEN),
  outputTokens: Math.ceil(received / CHARACTERS_PER_TOKEN),
});

/** Reports a call's tokens. A server counts only at the end of a reply, so until then an estimate stands in. */
export class Meter {
  private used = NO_TOKENS;
  private isUncounted = false;
  private reportedAt = 0;
  private readonly emit: Emit;
  private readonly cap: number;

  constructor(emit: Emit, cap = Number.POSITIVE_INFINITY) {
    [this.emit, this.cap] = [emit, cap];
  }

  private get isSpent(): boolean {
    return this.used.inputTokens + this.used.outputTokens >= this.cap;
  }

  /** The core would end the call too, but only after the next request had gone out. */
  requireTokens(): void {
    if (this.isSpent) throw new Failure({ kind: "other", message: "The tokens that it may use are used up." });
    this.emit({ type: "usage", usage: this.used });
  }

  streaming(sizes: Sizes): void {
    this.reportedAt ||= Date.now();
    if (Date.now() - this.reportedAt < REPORT_EVERY_MS) return;
    this.reportedAt = Date.now();
    this.emit({ type: "usage", usage: plus(this.used, estimate(sizes)) });
  }

  ended({ usage, stopReason }: AssistantMessage, sizes: Sizes): void {
    const { input, output, cacheRead, cacheWrite } = usage;
    const inputTokens = input + cacheRead + cacheWrite;
    const counted = { inputTokens, outputTokens: output, cacheReadTokens: cacheRead, cacheWriteTokens: cacheWrite };
    this.used = plus(this.used, inputTokens === 0 && sizes.received > 0 ? estimate(sizes) : counted);
    this.isUncounted ||= inputTokens === 0 && stopReason !== "error";
    this.reportedAt = 0;
  }

  /** What a server that does not count has used is unknown. */
  close(): void {
    this.emit({ type: "usage", usage: this.isUncounted && !this.isSpent ? {} : this.used, closing: true });
  }
}
