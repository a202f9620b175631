import { projectRoot } from "../../contract/find.ts";
import { gather } from "../../skills/gather.ts";
import { install } from "../../skills/manage.ts";
import { Refusal } from "../../system/errors.ts";
import { stepLines } from "../../views/skills.ts";
import { shortHash } from "../../views/words.ts";
import { type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  parameters: ["[name, niche or folder...]"],
  flags: {
    from: { type: String, placeholder: "<source>", description: "Take them from this git URL, mirror or folder" },
    dryRun: { type: Boolean, description: "Read the sources, show what would change, and change nothing" },
    force: { type: Boolean, description: "Replace a skill that was changed here" },
    json: JSON_FLAG,
  },
  examples: [
    "proofloop skills install debugging --dry-run",
    "proofloop skills install pdf --from ../mirrors/skills.git",
  ],
  operatorOnly: true,
  run({ flags, args }) {
    if (args.length === 0 && !flags.from)
      throw new Refusal("Name a skill, a niche or a folder.", "See `proofloop skills list`.");
    const { skills, steps } = install(projectRoot(process.cwd()), gather(args, flags.from), flags);
    const lines = [
      ...skills.map(({ name, source, commit }) => `${name} from ${source}${commit ? ` at ${shortHash(commit)}` : ""}`),
      ...stepLines(steps, flags.dryRun),
      ...(flags.dryRun ? [] : ["Agents follow a skill and run its scripts: read it, then commit it."]),
    ];
    return report(flags.json, { dryRun: flags.dryRun ?? false, skills, steps }, lines.join("\n"));
  },
});
