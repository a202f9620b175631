import { projectRoot } from "../../contract/find.ts";
import { RECORD_FILE, remove } from "../../skills/manage.ts";
import { stepLines } from "../../views/skills.ts";
import { type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  parameters: ["<name...>"],
  flags: {
    dryRun: { type: Boolean, description: "Show what would go, and change nothing" },
    force: { type: Boolean, description: "Remove a skill that was written or changed here" },
    json: JSON_FLAG,
  },
  examples: ["proofloop skills remove pdf"],
  operatorOnly: true,
  run({ flags, args }) {
    const steps = remove(projectRoot(process.cwd()), [...new Set(args.map((name) => name.toLowerCase()))], flags);
    const text = stepLines(steps, flags.dryRun).join("\n") || `Only its entry in ${RECORD_FILE} was left to remove.`;
    return report(flags.json, { dryRun: flags.dryRun ?? false, steps }, text);
  },
});
