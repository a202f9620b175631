export type Role = "maker" | "checker";

/** One call to an agent, as the core asks for it. */
export interface AgentRequest {
  /** A checker must not be able to write. */
  role: Role;
  prompt: string;
  /** The workspace, where the process starts. */
  directory: string;
  /** The contract's `model`. */
  model?: string;
  /** The contract's `command`: the program to use in place of the adapter's own. */
  command?: string[];
  /** Commands to deny, where the agent can deny any. */
  forbid: string[];
  /** What is left of the campaign's dollar cap, if it has one. */
  remainingUsd?: number;
}

export interface Launch {
  /** The program and its arguments. No shell is involved. */
  command: string[];
  /** Added to the user's environment. */
  env?: Record<string, string>;
  /** Written to standard input, which is then closed. */
  stdin?: string;
}

/** A figure that the agent did not give is left out, never zero. */
export interface Usage {
  /** All input, cached or not. */
  inputTokens?: number;
  /** All output, thinking included. */
  outputTokens?: number;
  usd?: number;
}

export type FailureKind = "rate-limit" | "authentication" | "billing" | "overflow" | "outage" | "permission" | "other";

export interface AgentFailure {
  kind: FailureKind;
  message: string;
  /** When a rate limit ends, in milliseconds since the epoch. */
  resetsAt?: number;
}

export type AgentEvent =
  /** More of the reply. */
  | { type: "text"; text: string }
  /** The whole reply, in place of any text so far. */
  | { type: "reply"; text: string }
  | { type: "tool"; name: string; detail?: string }
  /** The call's total so far, in place of any earlier one. */
  | { type: "usage"; usage: Usage }
  /** From the agent's error events or status, never from the model's prose. */
  | { type: "failure"; failure: AgentFailure };

/** Turns one line of the agent's standard output into events. */
export type LineReader = (line: string) => AgentEvent[];

/** Gives arguments and reads events. The core owns processes, deadlines, logs and retries. */
export interface AgentAdapter {
  name: string;
  launch(request: AgentRequest): Launch;
  /** Called once for each call, so that the reader may keep state. */
  reader(): LineReader;
}
