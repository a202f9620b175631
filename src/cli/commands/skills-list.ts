import { projectRoot } from "../../contract/find.ts";
import { readOffers } from "../../skills/catalogues.ts";
import { readInstalled } from "../../skills/homes.ts";
import { listText } from "../../views/skills.ts";
import { type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  flags: { refresh: { type: Boolean, description: "Fetch your catalogues' URLs again" }, json: JSON_FLAG },
  examples: ["proofloop skills list", "proofloop skills list --refresh"],
  run({ flags }) {
    const { installed, unreadable } = readInstalled(projectRoot(process.cwd()));
    const { offers, unavailable } = readOffers(flags.refresh);

    return report(
      flags.json,
      { installed, offers, unavailable, unreadable },
      listText(installed, unreadable, { offers, unavailable }),
    );
  },
});
