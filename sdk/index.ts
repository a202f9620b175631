import type { AgentAdapter } from "./agent.ts";
import type { Detector } from "./detector.ts";
import type { ListReader } from "./list.ts";
import type { Rubric } from "./rubric.ts";
import type { Runner } from "./runner.ts";

export type * from "./agent.ts";
export type * from "./detector.ts";
export type * from "./installer.ts";
export type * from "./list.ts";
export type * from "./results.ts";
export type * from "./rubric.ts";
export type * from "./runner.ts";

/** The version of this contract. A plugin names the one it was written for. */
export const API_VERSION = 1;

export interface Plugin {
  name: string;
  version: string;
  apiVersion: typeof API_VERSION;
  /** Find a project's checks. */
  detectors?: Detector[];
  /** Drive coding agents. */
  agents?: AgentAdapter[];
  /** Tell the checker what to look for in one kind of work. */
  rubrics?: Rubric[];
  /** Read work lists, and say how finished work is marked in them. */
  lists?: ListReader[];
  /** Describe the tools that checks run: their results, their tests and their settings. */
  runners?: Runner[];
}

/** A plugin file's default export. These helpers only supply types. */
export const definePlugin = (plugin: Plugin): Plugin => plugin;
export const defineDetector = (detector: Detector): Detector => detector;
export const defineAgent = (agent: AgentAdapter): AgentAdapter => agent;
export const defineRunner = (runner: Runner): Runner => runner;
export const defineRubric = (rubric: Rubric): Rubric => rubric;
