import type { AgentRequest } from "proofloop/sdk";

/**
 * What a call may do. `work` is a maker's: all that the user's settings allow. `run` is a checker's in a scratch copy:
 * commands and files, but no MCP servers. `read` is any other checker's.
 */
export type Access = "work" | "run" | "read";

export const accessOf = ({ role, mayRun }: Pick<AgentRequest, "role" | "mayRun">): Access =>
  role === "maker" ? "work" : mayRun ? "run" : "read";
