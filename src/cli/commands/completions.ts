import { Refusal } from "../../system/errors.ts";
import { didYouMean } from "../../system/suggest.ts";
import { type Command, defineCommand, type Listing } from "../command.ts";
import { bash } from "../completions/bash.ts";
import { fish } from "../completions/fish.ts";
import { offersOf } from "../completions/offers.ts";
import { powershell } from "../completions/powershell.ts";
import { zsh } from "../completions/zsh.ts";
import { print } from "../output.ts";

const SCRIPTS = new Map(Object.entries({ bash, zsh, fish, powershell }));
const SHELLS = [...SCRIPTS.keys()];

/** The table hands itself in, since it imports this file. */
export const completing = (listings: Listing[]): Command =>
  defineCommand({
    parameters: [`<${SHELLS.join("|")}>`],
    flags: {},
    examples: [
      'eval "$(proofloop completions bash)"',
      "proofloop completions zsh > ~/.zfunc/_proofloop",
      "proofloop completions fish > ~/.config/fish/completions/proofloop.fish",
      "proofloop completions powershell | Out-String | Invoke-Expression",
    ],
    async run({ args: [shell = ""] }) {
      const script = SCRIPTS.get(shell.toLowerCase().replace(/^pwsh$/, "powershell"));
      if (script) return print(script(await offersOf(listings)));
      throw new Refusal(`Unknown shell "${shell}". ${didYouMean(shell, SHELLS)}`, `Choose from: ${SHELLS.join(", ")}.`);
    },
  });
