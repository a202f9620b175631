import type { Shown, ShownInventory } from "../mcp/hide.ts";
import type { Item } from "../mcp/inventory.ts";
import { counted, oneLine } from "../system/text.ts";
import { section } from "./sections.ts";

const itemLine = ({ name, agent, scope, enabled }: Item): string =>
  `${oneLine(name).padEnd(20)} ${`${agent}, ${scope}${enabled ? "" : ", off"}`.padEnd(24)}`;

const serverLine = (server: Shown): string => `${itemLine(server)} ${oneLine(server.target.join(" "))}`;

export function inventoryText({ servers, plugins, read, problems, absent }: ShownInventory): string {
  return [
    ...(servers.length > 0 ? section("MCP servers", servers.map(serverLine)) : ["No MCP server was found."]),
    ...section("Plugins", plugins.map(itemLine)),
    ...section("Read", read),
    ...section(
      "Could not read",
      problems.map(({ file, problem }) => `${file}: ${oneLine(problem)}`),
    ),
    `${counted(absent.length, "other file")} looked for and absent; --json names them.`,
  ].join("\n\n");
}
