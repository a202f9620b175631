// The events of calling agents.
import type { AgentFailure, Role, Usage } from "proofloop/sdk";

export interface CallPayloads {
  "call-started": {
    role: Role;
    /** A planner and the agent of `maker.escalate` have a maker's role. The referee and the review of a plan have a checker's. */
    as?: "planner" | "escalation" | "referee" | "plan-review";
    agent: string;
    criterion: string;
    log: string;
  };
  /** The agent's `count`th use of a tool in this call. After the first ten, only a sample is recorded. */
  tool: { role: Role; criterion?: string; count: number; name: string; detail?: string };
  /** The role passes to its fallback agent, until this run ends or, in milliseconds since the epoch, `until`. */
  fallback: { role: Role; from: string; to: string; cause: AgentFailure["kind"]; until?: number };
  "call-ended": {
    /** The log of the call that ends, since a crew has several under way. */
    log?: string;
    criterion?: string;
    role: Role;
    usage: Usage;
    ended: "exited" | "timeout" | "aborted" | "missing" | "crashed";
    exit?: number;
    durationMs?: number;
    failure?: AgentFailure;
    /** The cap that kept the agent from finishing. */
    cutBy?: "tokens" | "usd";
    toolCalls?: number;
    /** What the sandbox kept it from doing, if it failed, and the key that allows it. */
    blocked?: string;
    /** The commands that it left running, and that were ended with it. */
    leftRunning?: string[];
  };
  waiting: { role: Role; cause: AgentFailure["kind"]; until: string };
}
