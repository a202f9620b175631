import { defineRubric, type Rubric } from "proofloop/sdk";

export const data: Rubric = defineRubric({
  name: "data",
  questions: [
    "Do the rows add up? Those read must equal those written plus those dropped, and each drop needs a reason.",
    "Are the keys unique, and does any join multiply rows or lose them?",
    "What became of missing, malformed and extreme values? A default or a zero in their place is an invented value.",
    "Are units, currencies, time zones, encodings and rounding the same from input to output?",
    "Can the output be made again from the raw input by what is in the project, or was it edited or made up?",
    "Does a second run give the same result, and is the raw input still as it was?",
    "Does the output hold personal or secret values that it has no need of?",
  ],
  beforePass:
    "work out at least one count and one total from the raw input yourself, and compare them with the output.",
});
