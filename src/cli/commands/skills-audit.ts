import { projectRoot } from "../../contract/find.ts";
import { audit } from "../../skills/audit.ts";
import { readInstalled } from "../../skills/homes.ts";
import { auditText } from "../../views/skills.ts";
import { type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  flags: { json: JSON_FLAG },
  examples: ["proofloop skills audit"],
  run({ flags }) {
    const { installed, unreadable } = readInstalled(projectRoot(process.cwd()));
    const result = audit(installed);
    return report(flags.json, { ...result, unreadable }, auditText(result, unreadable));
  },
});
