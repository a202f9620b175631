import type { AgentSettings } from "../contract/agent.ts";
import type { MeasureKeys } from "../contract/measure.ts";
import type { CommandSpec } from "../system/command.ts";
import type { MeasureFlags } from "./measure.ts";

export interface AgentChoice extends Pick<AgentSettings, "url" | "model" | "api" | "keyFrom"> {
  agent: string;
  command?: CommandSpec;
}

/** All that a new contract says, whether a person gave it or it was inferred. */
export interface Answers {
  /** Set for a further loop in a project that has one. */
  name?: string;
  goal: string;
  /** With neither `check` nor `failsIf`, a planner writes the criteria. */
  check?: string;
  failsIf?: string;
  /** In the place of a check. */
  number?: MeasureKeys;
  /** Where discovery found the check, or for a planner the first gate. */
  checkSource?: string;
  holdout?: string;
  rubric?: string;
  gates: string[];
  /** Gates that were found and that nobody has confirmed. One that cannot run would keep the loop from starting. */
  suggestedGates: string[];
  maker: AgentChoice;
  checker?: AgentChoice;
  context: string[];
  /** Left out where nothing points at production and nobody said so. */
  production?: boolean;
  /** Set only if the person chose to have the maker work in the checkout. */
  isolation?: "branch";
  protect?: string[];
  budget: { iterations: number; time: string; usd?: number; tokens?: number };
  every?: string;
  plan?: string;
  learnings?: string;
  notify?: string;
}

/** What the command line may say in place of an interview. */
export interface Given extends MeasureFlags {
  goal?: string;
  check?: string;
  failsIf?: string;
  maker?: string;
  checker?: string;
  url?: string;
  model?: string;
  api?: string;
  keyFrom?: string;
  production?: boolean;
}

export const isPlanned = ({ check, failsIf, number }: Pick<Answers, "check" | "failsIf" | "number">): boolean =>
  !check && !failsIf && !number;
