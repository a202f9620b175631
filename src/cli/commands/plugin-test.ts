import { dirname, join } from "node:path";
import { testPlugin } from "../../discover/plugin-test.ts";
import { inspect } from "../../host/inspect.ts";
import { Refusal } from "../../system/errors.ts";
import { counted } from "../../system/text.ts";
import { type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  parameters: ["[path]"],
  flags: {
    update: { type: Boolean, description: "Write what the plugin finds as the expected results" },
    json: JSON_FLAG,
  },
  examples: ["proofloop plugin test ./acme", "proofloop plugin test --update"],
  async run({ flags, args: [path = "."] }) {
    const plugin = await inspect(path);
    const fixtures = await testPlugin(plugin, flags.update ?? false);
    const reader = plugin.runners.find(({ results, cues }) => results || cues);
    if (fixtures.length === 0 && (reader || plugin.detectors.length + plugin.agents.length + plugin.lists.length > 0)) {
      const [what, name] = reader ? ["the runner's output", `NAME.${reader.name}.log`] : ["a sample project", "NAME"];
      throw new Refusal(
        `The plugin ${plugin.name} loads, but has no fixture, so nothing was tested.`,
        `Put ${what} in ${join(dirname(plugin.path), "fixtures", name)}, and run this again with --update.`,
      );
    }
    const failed = fixtures.filter(({ problems }) => problems.length > 0).length;
    const lines = [
      ...fixtures.map(({ name, problems }) =>
        [`${problems[0] ? "FAIL" : "ok  "} ${name}`, ...problems].join("\n     "),
      ),
      `${plugin.name} ${plugin.version}: ${fixtures.length - failed} of ${counted(fixtures.length, "fixture")} passed.`,
    ];
    report(flags.json, { name: plugin.name, passed: failed === 0, fixtures }, lines.join("\n"));
    return failed === 0 ? 0 : 1;
  },
});
