import { dirname, relative } from "node:path";
import { isPlanned } from "../../setup/answers.ts";
import { obstacles } from "../../setup/doctor/doctor.ts";
import { draftContract, freePlace, saveDraft } from "../../setup/new-contract.ts";
import { examine, inferAnswers } from "../../setup/propose.ts";
import { goalOf } from "../../setup/spec.ts";
import { type TriedFacts, tryChecks } from "../../setup/try-checks.ts";
import { Refusal } from "../../system/errors.ts";
import { commandFor } from "../../views/named-contract.ts";
import { answersText, itemText } from "../../views/setup.ts";
import { CONTRACT_FLAG, type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { ANSWER_FLAGS } from "../contract-flags.ts";
import { print, report, warn } from "../output.ts";

export const command: Command = defineCommand({
  flags: {
    yes: { type: Boolean, description: "Ask nothing, and infer what the flags leave open" },

    try: { type: Boolean, description: "Run the best discovered checks in a scratch copy, and take one that works" },
    ...ANSWER_FLAGS,
    production: { type: Boolean, description: "This environment reaches production" },
    contract: { ...CONTRACT_FLAG, description: "The file to write (default: loop-contract.md)" },
    json: JSON_FLAG,
  },
  examples: [
    "proofloop init",
    "proofloop init --yes --spec SPEC.md",
    'proofloop init --yes --goal "The tests pass" --check "npm test" --maker claude-code',
  ],
  operatorOnly: true,
  loop: "own",
  async run({ flags: { yes, json, try: mayTry, contract: named, ...answered } }) {
    const given = { ...answered, goal: goalOf(answered) };
    const file = freePlace(process.cwd(), named);
    if (!yes && (json || !process.stdin.isTTY || !process.stdout.isTTY)) {
      const cause = json ? "The interview cannot print JSON." : "The interview needs a terminal, and there is none.";
      throw new Refusal(cause, 'Use `proofloop init --yes --goal "TEXT"`, with --check and --maker if you wish.');
    }
    const found = await examine(dirname(file));
    // Without a goal `--yes` is refused, so nobody should wait for the trials first.
    const facts: TriedFacts = mayTry && (!yes || given.goal) ? await tryChecks(found, json ? warn : print) : found;
    const answer = yes ? inferAnswers : (await import("../../setup/interview/interview.ts")).interview;
    const answers = await answer(facts, given);
    const draft = draftContract(answers, file);
    const problems = await obstacles(draft.contract, facts.survey);
    saveDraft(draft);
    const next = isPlanned(answers)
      ? `\`${commandFor("plan", named)}\` shows the criteria and their tests before any work starts.`
      : `\`${commandFor("run --trial", named)}\` tries one iteration without landing it.`;
    const text = [
      `Wrote ${relative(process.cwd(), file)}:\n${answersText(answers)}`,
      problems.length > 0 && `Before it runs:\n${problems.map(itemText).join("\n")}`,
      `Next: \`${commandFor("doctor", named)}\` tests the set-up, and ${next}`,
    ];
    return report(json, { file, ...answers, trials: facts.trials, problems }, text.filter(Boolean).join("\n\n"));
  },
});
