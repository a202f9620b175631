import { LENSES } from "../../contract/council.ts";
import { contractForReview } from "../../contract/for-review.ts";
import { knownSum } from "../../ledger/state.ts";
import { type Review, review } from "../../loop/in-copy/review.ts";
import { EXIT_CODES } from "../../loop/stop.ts";
import { reviewText } from "../../views/review.ts";
import { CONTRACT_FLAG, type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { builtInNames } from "../contract-flags.ts";
import { driveInCopy, KEEP_FLAG } from "../in-copy.ts";
import { report } from "../output.ts";

function exitOf({ verdict, halted }: Review): number {
  if (verdict === "undecided") return EXIT_CODES[halted?.reason ?? "needs-human"];
  return verdict === "pass" ? 0 : 1;
}

const spentOf = ({ campaign }: Review): Record<string, number | null> => ({
  calls: campaign.calls,
  ms: campaign.spent.ms,
  tokens: knownSum(campaign, "tokens"),
  usd: knownSum(campaign, "usd"),
});

export const command: Command = defineCommand({
  parameters: ["[revision]"],
  flags: {
    base: { type: String, placeholder: "<revision>", description: "Judge what has changed since the work left this" },
    criterion: { type: String, placeholder: "<id>", description: "Only this criterion of the contract" },
    claim: { type: String, placeholder: "<text>", description: "A claim to judge in place of the contract's criteria" },
    check: { type: String, placeholder: "<command>", description: "The command that proves --claim" },
    rubric: {
      type: String,
      values: builtInNames("rubrics"),
      placeholder: "<name>",
      description: "code, document, data, ops, research or a plugin's",
    },
    council: {
      type: String,
      values: () => ["all", ...Object.keys(LENSES)],
      placeholder: "<lenses>",
      description: "Convene a council: all, or as in money,guards",
    },
    agent: {
      type: String,
      values: builtInNames("agents"),
      placeholder: "<name>",
      description: "The checker (default: the contract's)",
    },
    model: { type: String, placeholder: "<name>", description: "The checker's model" },
    contract: CONTRACT_FLAG,
    keep: KEEP_FLAG,
    json: JSON_FLAG,
  },
  examples: [
    "proofloop verify",
    "proofloop verify feature/refunds --base main --council money,irreversibility",
    'proofloop verify --claim "Each figure in report.md has a source." --rubric document --agent claude-code',
  ],
  // It spends money outside any campaign's budget.
  operatorOnly: true,
  async run({ flags, args: [revision] }) {
    const contract = contractForReview(process.cwd(), flags);
    const result = await driveInCopy(flags, (options) => review(contract, { revision, base: flags.base }, options));
    report(flags.json, { ...result, campaign: undefined, spent: spentOf(result) }, reviewText(result));
    return exitOf(result);
  },
});
