import type { Listed } from "../host/listing.ts";
import { MEMBER_KINDS } from "../host/members.ts";

export function pluginText(plugin: Listed): string {
  const { name, version, status, path, hash, problem } = plugin;
  const members = MEMBER_KINDS.flatMap((kind) => (plugin[kind]?.length ? [`${kind}: ${plugin[kind].join(", ")}`] : []));
  const details = [hash ? `${path} (${hash})` : path, ...members, ...(problem ? [`Not run: ${problem}.`] : [])];
  return [`${[name, version].filter(Boolean).join(" ")}: ${status}`, ...details].join("\n  ");
}

export const pluginsText = (plugins: Listed[]): string =>
  plugins.map(pluginText).join("\n") ||
  "No plugin was added, and none lies here. `proofloop plugin new NAME` writes one.";
