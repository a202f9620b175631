import type { MemberKind, Members, Provided } from "./members.ts";
import { detectorsOf } from "./stand-ins.ts";
import { objectionTo, type Trusted, trustedPlugins } from "./trust.ts";

const MEMBERS: { [Kind in MemberKind]: (plugin: Trusted) => Members[Kind][] } = {
  // Those of a changed plugin are offered too: they refuse to run, and so say why wherever they would have applied.
  detectors: detectorsOf,
  agents: () => [],
  rubrics: (plugin) => (objectionTo(plugin) ? [] : plugin.rubrics),
};

/** The members of the plugins that the user added. */
export function externalMembers<Kind extends MemberKind>(kind: Kind): Provided<Members[Kind]>[] {
  return trustedPlugins()
    .filter((plugin) => plugin[kind].length > 0)
    .flatMap((plugin) => {
      const identity = { name: plugin.name, version: plugin.version, hash: plugin.hash };
      return MEMBERS[kind](plugin).map((member) => ({ member, plugin: identity }));
    });
}

/** Why the member `name` is not on offer, if a plugin that may not run has it. */
export function withheld(kind: MemberKind, name: string): string | undefined {
  const plugin = trustedPlugins().find((trusted) => trusted[kind].some((member) => member.name === name));
  const objection = plugin && objectionTo(plugin);
  return objection && `The ${kind.slice(0, -1)} "${name}" is from the plugin ${plugin.name}, and ${objection.problem}.`;
}
