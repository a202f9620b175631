import { dirname } from "node:path";
import { loadContract } from "../../contract/load.ts";
import { EXIT_CODES } from "../../loop/stop.ts";
import { checklist, isFailure } from "../../setup/doctor/doctor.ts";
import { drill } from "../../setup/doctor/drill.ts";
import type { Item } from "../../setup/doctor/item.ts";
import { Refusal } from "../../system/errors.ts";
import { forgetHookEnvironment } from "../../system/git.ts";
import { onTermination } from "../../system/processes/termination.ts";
import { redactorFor } from "../../system/secrets.ts";
import { commandFor } from "../../views/named-contract.ts";
import { checklistSummary, itemText } from "../../views/setup.ts";
import { CONTRACT_FLAG, type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { print, report } from "../output.ts";

export const command: Command = defineCommand({
  flags: {
    drill: { type: Boolean, description: "Also spend two checker calls: on a real fix, and on a cheat" },
    contract: CONTRACT_FLAG,
    json: JSON_FLAG,
  },
  examples: ["proofloop doctor", "proofloop doctor --drill"],
  operatorOnly: true,
  async run({ flags }) {
    forgetHookEnvironment();
    const contract = loadContract(process.cwd(), flags.contract);
    const [controller, redact] = [new AbortController(), redactorFor(dirname(contract.file))];
    using held = new DisposableStack();
    held.defer(onTermination((name) => controller.abort(new Refusal(`Ended by ${name}.`, "", EXIT_CODES.stopped))));

    const items: Item[] = [];
    const take = async (found: AsyncIterable<Item> | Item[]): Promise<void> => {
      for await (const raw of found) {
        const item = { ...raw, detail: redact(raw.detail) };
        items.push(item);
        if (!flags.json) print(itemText(item));
      }
    };
    await take(checklist(contract, controller.signal));
    if (flags.drill) await take(drill(contract, controller.signal));

    const ok = !items.some(isFailure);
    const trial = `\`${commandFor("run --trial", flags.contract)}\` tries one iteration on a tight budget, and lands nothing.`;
    const next = ok ? `Before it runs unattended, ${trial}` : `Mend what failed. Then ${trial}`;
    report(flags.json, { ok, items, next }, `\n${checklistSummary(items)}\nNext: ${next}`);
    return ok ? 0 : 1;
  },
});
