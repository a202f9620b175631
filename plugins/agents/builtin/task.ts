import type { AgentEvent, AgentFailure, AgentRequest, Endpoint } from "proofloop/sdk";
import type { Access } from "../support/access.ts";

/** What the adapter tells the agent's process. */
export interface Task
  extends Pick<
    AgentRequest,
    "model" | "prompt" | "directory" | "forbid" | "replySchema" | "remainingTokens" | "probe"
  > {
  endpoint: Endpoint;
  access: Access;
  /** The server has answered an earlier call of this run. */
  hasAnswered: boolean;
}

export type Emit = (event: AgentEvent) => void;

/** Ends the call. */
export class Failure extends Error {
  readonly failure: AgentFailure;

  constructor(failure: AgentFailure) {
    super(failure.message);
    this.failure = failure;
  }
}
