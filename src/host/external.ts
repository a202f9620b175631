import { agentsOf } from "./agent-stand-in.ts";
import type { MemberKind, Members, PluginIdentity, Provided } from "./members.ts";
import { runnersIn } from "./runner-stand-in.ts";
import { detectorsOf, listsOf } from "./stand-ins.ts";
import { objectionTo, type Trusted, trustedPlugins } from "./trust.ts";

const MEMBERS: { [Kind in MemberKind]: (plugin: Trusted) => Members[Kind][] } = {
  // Those of a changed plugin are offered too: they refuse to run, and so say why wherever they would have applied.
  detectors: detectorsOf,
  lists: listsOf,
  runners: runnersIn,
  agents: (plugin) => (objectionTo(plugin) ? [] : agentsOf(plugin)),
  rubrics: (plugin) => (objectionTo(plugin) ? [] : plugin.rubrics),
};

const identities = new Map<string, PluginIdentity>();

/** One object for a plugin, whatever the kind of member, so that a set holds it once. */
function identityOf({ name, version, hash }: Trusted): PluginIdentity {
  const identity = identities.get(name + hash) ?? { name, version, hash };
  identities.set(name + hash, identity);
  return identity;
}

/** The members of the plugins that the user added. */
export function externalMembers<Kind extends MemberKind>(kind: Kind): Provided<Members[Kind]>[] {
  return trustedPlugins()
    .filter((plugin) => plugin[kind].length > 0)
    .flatMap((plugin) => {
      const identity = identityOf(plugin);
      return MEMBERS[kind](plugin).map((member) => ({ member, plugin: identity }));
    });
}

export const detecting = (): PluginIdentity[] =>
  trustedPlugins()
    .filter(
      (plugin) => plugin.detectors.length + plugin.lists.length + plugin.runners.length > 0 && !objectionTo(plugin),
    )
    .map(identityOf);

/** Why the member `name` is not on offer, if a plugin that may not run has it. */
export function withheld(kind: MemberKind, name: string): string | undefined {
  const plugin = trustedPlugins().find((trusted) => trusted[kind].some((member) => member.name === name));
  const objection = plugin && objectionTo(plugin);
  return objection && `The ${kind.slice(0, -1)} "${name}" is from the plugin ${plugin.name}, and ${objection.problem}.`;
}
