import type { AgentAdapter, Detector, Rubric } from "proofloop/sdk";
import { Refusal } from "../system/errors.ts";
import { digest } from "../system/hash.ts";
import { VERSION } from "../system/runtime.ts";
import { didYouMean } from "../system/suggest.ts";

export interface PluginIdentity {
  name: string;
  version: string;
  hash: string;
}

interface Members {
  agents: AgentAdapter;
  detectors: Detector;
  rubrics: Rubric;
}

export type MemberKind = keyof Members;

/** Something that a plugin provides, with the plugin's identity for the ledger. */
export interface Provided<Member> {
  member: Member;
  plugin: PluginIdentity;
}

const BUILT_IN: PluginIdentity = { name: "built-in", version: VERSION, hash: digest(["built-in", VERSION]) };

// Each kind loads apart, so that a run does not pay for the detectors.
const BUILT_INS: { [Kind in MemberKind]: () => Promise<Members[Kind][]> } = {
  agents: async () => (await import("../../plugins/agents/index.ts")).agents,
  detectors: async () => (await import("../../plugins/detectors/index.ts")).detectors,
  rubrics: async () => (await import("../../plugins/rubrics/index.ts")).rubrics,
};

/** Every agent adapter, detector or rubric that the plugins provide. */
export async function provided<Kind extends MemberKind>(kind: Kind): Promise<Provided<Members[Kind]>[]> {
  return (await BUILT_INS[kind]()).map((member) => ({ member, plugin: BUILT_IN }));
}

export async function providedByName<Kind extends MemberKind>(
  kind: Kind,
  name: string,
): Promise<Provided<Members[Kind]>> {
  const all = await provided(kind);
  const found = all.find(({ member }) => member.name === name);
  if (found) return found;
  const names = all.map(({ member }) => member.name);
  throw new Refusal(
    `There is no ${kind.slice(0, -1)} "${name}". ${didYouMean(name, names)} The ${kind} are: ${names.join(", ")}.`,
  );
}
