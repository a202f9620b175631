import { projectRoot } from "../../contract/find.ts";
import { create } from "../../skills/create.ts";
import { type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  parameters: ["<name>", "<description>"],
  flags: { json: JSON_FLAG },
  examples: ['proofloop skills new release "Use when tagging and publishing a release."'],
  run({ flags, args: [name = "", description = ""] }) {
    const { file, links } = create(projectRoot(process.cwd()), name, description.trim());
    const lines = [`Wrote ${file}. Fill in its steps, then commit it.`, ...links.map((link) => `${link} links to it.`)];
    return report(flags.json, { name, file, links }, lines.join("\n"));
  },
});
