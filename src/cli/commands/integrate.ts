import { join } from "node:path";
import { projectRoot } from "../../contract/find.ts";
import { writeInPlace } from "../../system/verbatim.ts";
import { integration } from "../../triggers/integrate.ts";
import { type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  parameters: ["<claude-code|codex>"],
  flags: { write: { type: Boolean, description: "Write the files, and not only show them" }, json: JSON_FLAG },
  examples: ["proofloop integrate claude-code", "proofloop integrate codex --write"],
  operatorOnly: true,
  run({ flags, args: [agent = ""] }) {
    const project = projectRoot(process.cwd());
    const { files, next } = integration(agent, project);
    for (const { path, text, changed } of flags.write ? files : [])
      if (changed) writeInPlace(join(project, path), text);
    const lines = flags.write
      ? [...files.map(({ path, changed }) => (changed ? `Wrote ${path}.` : `${path} is already in place.`)), next]
      : [
          ...files.map(({ path, text }) => `===== ${path}\n${text}`),
          `Nothing was written. To write both: \`proofloop integrate ${agent} --write\``,
        ];
    return report(flags.json, { files, written: flags.write === true }, lines.join("\n"));
  },
});
