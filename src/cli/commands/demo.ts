import { readContract } from "../../contract/load.ts";
import { createDemoProject } from "../../demo/project.ts";
import { discardFolder } from "../../system/paths.ts";
import { foldersHome, removeHome } from "../../workspace/copies/location.ts";
import { type Command, defineCommand } from "../command.ts";
import { drive } from "../drive.ts";
import { locateLoop } from "../locate.ts";
import { print, warn } from "../output.ts";
import { readReport, saveReport } from "../report-file.ts";

export const command: Command = defineCommand({
  flags: {
    clean: { type: Boolean, description: "Remove the demo's folder afterwards" },
    json: { type: Boolean, description: "Print one ledger event a line" },
  },
  examples: ["proofloop demo"],
  async run({ flags }) {
    const say = flags.json ? warn : print;
    const { folder, contract } = createDemoProject();
    say("This is the real loop on a small project, from one sentence. Its agents are scripted: no model is called.\n");
    try {
      const code = await drive(readContract(contract), {}, flags.json);
      if (flags.clean) {
        say("\nThe demo's folder is removed. To try those commands in it, leave out --clean.");
        return code;
      }
      const paths = await locateLoop(contract);
      say(`\nOpen its report in a browser: ${saveReport(paths, readReport(paths))}`);
      say(`The demo's project, contract and ledger, where those commands work, are in ${folder}`);
      return code;
    } finally {
      removeHome(foldersHome(await locateLoop(contract)));
      if (flags.clean) discardFolder(folder);
    }
  },
});
