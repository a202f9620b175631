import type { AgentAdapter, Detector, ListReader, Rubric, Runner } from "proofloop/sdk";

export interface PluginIdentity {
  name: string;
  version: string;
  hash: string;
}

export interface Members {
  agents: AgentAdapter;
  detectors: Detector;
  lists: ListReader;
  rubrics: Rubric;
  runners: Runner;
}

export type MemberKind = keyof Members;

export const MEMBER_KINDS: MemberKind[] = ["detectors", "agents", "rubrics", "lists", "runners"];

/** Something that a plugin provides, with the plugin's identity for the ledger. */
export interface Provided<Member> {
  member: Member;
  plugin: PluginIdentity;
}
