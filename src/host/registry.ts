import { existsSync } from "node:fs";
import { Refusal } from "../system/errors.ts";
import { digest } from "../system/hash.ts";
import { VERSION } from "../system/runtime.ts";
import { didYouMean } from "../system/suggest.ts";
import type { MemberKind, Members, PluginIdentity, Provided } from "./members.ts";
import { trustFile } from "./trust-file.ts";

const BUILT_IN: PluginIdentity = { name: "built-in", version: VERSION, hash: digest(["built-in", VERSION]) };

// Each kind loads apart, so that a run does not pay for the detectors.
const BUILT_INS: { [Kind in MemberKind]: () => Promise<Members[Kind][]> } = {
  agents: async () => (await import("../../plugins/agents/index.ts")).agents,
  detectors: async () => (await import("../../plugins/detectors/index.ts")).detectors,
  lists: async () => (await import("../../plugins/lists/index.ts")).lists,
  rubrics: async () => (await import("../../plugins/rubrics/index.ts")).rubrics,
  runners: async () => (await import("./runners.ts")).builtInRunners(),
};

export const builtIn = <Kind extends MemberKind>(kind: Kind): Promise<Members[Kind][]> => BUILT_INS[kind]();

const external = async () => (existsSync(trustFile()) ? import("./external.ts") : undefined);

/** Every member of one kind that the plugins provide. */
export async function provided<Kind extends MemberKind>(kind: Kind): Promise<Provided<Members[Kind]>[]> {
  const own = (await builtIn(kind)).map((member) => ({ member, plugin: BUILT_IN }));
  return [...own, ...((await external())?.externalMembers(kind) ?? [])];
}

/** The outside plugins that may have found a run's checks, or read their results or its work list. */
export const detectingPlugins = async (): Promise<PluginIdentity[]> => (await external())?.detecting() ?? [];

export async function providedByName<Kind extends MemberKind>(
  kind: Kind,
  name: string,
): Promise<Provided<Members[Kind]>> {
  const all = await provided(kind);
  const found = all.find(({ member }) => member.name === name);
  if (found) return found;
  const withheld = (await external())?.withheld(kind, name);
  if (withheld) throw new Refusal(withheld);
  const names = all.map(({ member }) => member.name);
  throw new Refusal(
    `There is no ${kind.slice(0, -1)} "${name}". ${didYouMean(name, names)} The ${kind} are: ${names.join(", ")}.`,
  );
}
