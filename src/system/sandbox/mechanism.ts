import type { Env } from "../runtime.ts";
import type { Rule } from "./rules.ts";

/** What one program may do. */
export interface Policy {
  rules: Rule[];
  /** The folder that it works in. */
  own: string;
  /** A folder for its temporary files, for when it cannot have the system's. */
  temporary?: string;
  loopbackOnly?: boolean;
  /** The paths of all the rules, even of those that simplifying has dropped. */
  named?: string[];
}

export interface Start {
  command: string[];
  cwd: string;
  env: Env;
}

/** One way in which an operating system confines a program and all that it starts. */
export interface Mechanism {
  name: "bubblewrap" | "landlock" | "sandbox-exec";
  /** A command that succeeds where the mechanism works, or why it cannot work. */
  probe(loopbackOnly: boolean): string[] | string;
  /** The rules of `policy` are simplified, and their paths exist. */
  confine(policy: Policy, start: Start): Start;
}
