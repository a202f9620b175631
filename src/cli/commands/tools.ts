import { projectRoot } from "../../contract/find.ts";
import { hideWord, type Shown, shown } from "../../reach/hide.ts";
import { type Item, inventoryOf } from "../../reach/inventory.ts";
import { counted, oneLine } from "../../system/text.ts";
import { type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";

const itemLine = ({ name, agent, scope, enabled }: Item): string =>
  `${oneLine(name).padEnd(20)} ${`${agent}, ${scope}${enabled ? "" : ", off"}`.padEnd(24)}`;

const serverLine = (server: Shown): string => `${itemLine(server)} ${oneLine(server.target.join(" "))}`;

const section = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? [[heading, ...lines.map((line) => `  ${line.trimEnd()}`)].join("\n")] : [];

export const command: Command = defineCommand({
  flags: { json: JSON_FLAG },
  examples: ["proofloop tools", "proofloop tools probe notes", "proofloop tools new notes"],
  run({ flags }) {
    const found = inventoryOf(projectRoot(process.cwd()));
    const servers = found.servers.map(shown);
    const plugins = found.plugins.map((plugin) => ({
      ...plugin,
      name: plugin.name.includes(":") ? hideWord(plugin.name) : plugin.name,
    }));
    const text = [
      ...(servers.length > 0 ? section("MCP servers", servers.map(serverLine)) : ["No MCP server was found."]),
      ...section("Plugins", plugins.map(itemLine)),
      ...section("Read", found.read),
      ...section(
        "Could not read",
        found.problems.map(({ file, problem }) => `${file}: ${oneLine(problem)}`),
      ),
      `${counted(found.absent.length, "other file")} looked for and absent; --json names them.`,
    ];
    return report(flags.json, { ...found, servers, plugins }, text.join("\n\n"));
  },
});
