import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Refusal } from "../system/errors.ts";
import { didYouMean } from "../system/suggest.ts";
import { entryOf, inspect } from "./inspect.ts";
import { builtIn } from "./registry.ts";
import { saveTrusted, type Trusted, trustedPlugins } from "./trust.ts";

/** A contract picks agents and rubrics by name, so a name must mean one thing. */
async function refuseTakenNames(plugin: Trusted, others: Trusted[]): Promise<void> {
  if (plugin.name === "built-in") throw new Refusal('A plugin cannot be called "built-in".', "Give it another name.");
  for (const kind of ["agents", "rubrics"] as const) {
    const owners = [
      { label: "Proofloop itself", members: await builtIn(kind) },
      ...others.map((other) => ({ label: `the plugin ${other.name}`, members: other[kind] })),
    ];
    for (const { name } of plugin[kind]) {
      const owner = owners.find(({ members }) => members.some((member) => member.name === name));
      if (!owner) continue;
      throw new Refusal(
        `The plugin ${plugin.name} has the ${kind.slice(0, -1)} "${name}", and so has ${owner.label}.`,
        "Give it another name.",
      );
    }
  }
}

/** Trusts the present content of the plugin at `path`, in place of any plugin with its name or its file. */
export async function addPlugin(path: string): Promise<{ plugin: Trusted; replaced: Trusted[] }> {
  const plugin = await inspect(path);
  const { same = [], others = [] } = Object.groupBy(trustedPlugins(), (known) =>
    known.name === plugin.name || known.path === plugin.path ? "same" : "others",
  );
  await refuseTakenNames(plugin, others);
  saveTrusted([...others, plugin]);
  return { plugin, replaced: same };
}

/** Withdraws the trust in a plugin, given its name or its path. Its files stay. */
export function removePlugin(named: string): Trusted {
  const all = trustedPlugins();
  const plugin =
    all.find(({ name }) => name === named) ??
    all.find(({ path }) => path === (existsSync(named) ? entryOf(named) : resolve(named)));
  if (!plugin) {
    const names = all.map(({ name }) => name);
    throw new Refusal(`No plugin "${named}" was added. ${didYouMean(named, names)}`, "See `proofloop plugin list`.");
  }
  saveTrusted(all.filter((other) => other !== plugin));
  return plugin;
}
