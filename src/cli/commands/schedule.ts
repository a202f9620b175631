import { loadContract } from "../../contract/load.ts";
import { schedule } from "../../triggers/schedule.ts";
import { OCCASIONS } from "../../triggers/units/github.ts";
import { CONTRACT_FLAG, type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";
import { durationFlag } from "../values.ts";

export const command: Command = defineCommand({
  parameters: ["<systemd|cron|launchd|windows|github>"],
  flags: {
    every: { type: String, placeholder: "<duration>", description: "The interval (default: trigger.every, or 24h)" },
    on: {
      type: String,
      placeholder: "<list>",
      values: () => OCCASIONS,
      description: "For github: schedule, push, issue, failure",
    },
    workflow: {
      type: String,
      placeholder: "<name>",
      description: "The workflow whose failure starts it (default: CI)",
    },
    contract: CONTRACT_FLAG,
    json: JSON_FLAG,
  },
  examples: ["proofloop schedule systemd --every 6h", "proofloop schedule github --on schedule,failure"],
  loop: "scripted",
  run({ flags: { every, on, workflow, contract, json }, args: [scheduler = ""] }) {
    const unit = schedule(loadContract(process.cwd(), contract), {
      scheduler,
      everyMs: durationFlag("--every", every),
      on,
      workflow,
    });
    return report(
      json,
      unit,
      unit.files
        .map(({ text }) => text)
        .join("\n")
        .trimEnd(),
    );
  },
});
