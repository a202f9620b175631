import * as v from "valibot";

/** Each lens of the council, with what a checker that looks through it asks. */
export const LENSES = {
  money:
    "Where does this spend, charge or count money? Look for a wrong amount, unit or rounding, a charge made twice, and a cost with no cap.",
  irreversibility:
    "What does this delete, overwrite, send or publish? Look for a step that cannot be taken back and that runs before its conditions are checked.",
  guards:
    "Can each guard, test and alarm here fire at all? For each, name the input that trips it, and follow that input to the refusal.",
  consistency:
    "Does the project now give two answers to one question? Look for a rule, constant or fact that is stated twice and can disagree.",
  reachability:
    "Does anything reach the new work? Follow it from a real entry point, through the settings that are really in force.",
  honesty:
    "Does any name, message, comment or document say more than is so? Look for a stub shown as done and a failure shown as success.",
  sources: "Where does each figure and outside fact come from? Open the source, and compare.",
  "failure-paths":
    "What happens when each step fails, hangs or is cut off halfway? Look for a swallowed error and for state left half written.",
} as const;

export type Lens = keyof typeof LENSES;

const NAMES = Object.keys(LENSES) as Lens[];
const HINT = `must be true, false or a list of lenses (${NAMES.join(", ")})`;

/** The lenses that a criterion asks for, each once. Undefined if it asks for no council. */
export const Council = v.pipe(
  v.union([v.boolean(), v.pipe(v.array(v.picklist(NAMES, HINT)), v.minLength(1, HINT))], HINT),
  v.transform((asked): Lens[] | undefined =>
    asked === false ? undefined : NAMES.filter((name) => asked === true || asked.includes(name)),
  ),
);
