import { addCatalogue, ownCatalogues, removeCatalogue } from "../../skills/catalogues.ts";
import { addressOf } from "../../skills/source.ts";
import { counted } from "../../system/text.ts";
import { notes } from "../../views/sections.ts";
import { type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  flags: {
    add: { type: String, placeholder: "<source>", description: "Add a folder or git URL that holds skills" },
    remove: { type: String, placeholder: "<source>", description: "Forget a catalogue; its installed skills stay" },
    json: JSON_FLAG,
  },
  examples: ["proofloop skills catalogue --add ../team-skills", "proofloop skills catalogue"],
  operatorOnly: true,
  run({ flags }) {
    if (flags.remove) removeCatalogue(addressOf(flags.remove));
    const skipped = flags.add ? addCatalogue(addressOf(flags.add)) : [];
    const catalogues = ownCatalogues();
    const lines = catalogues.map(
      ({ source, skills }) => `${source}: ${counted(skills.length, "skill")} when last read`,
    );
    const text = [lines.join("\n") || "You have no catalogue of your own.", ...notes("Skipped", skipped)];
    return report(flags.json, { catalogues, skipped }, text.join("\n\n"));
  },
});
