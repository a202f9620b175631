import { defineRubric, type Rubric } from "proofloop/sdk";

export const code: Rubric = defineRubric({
  name: "code",
  questions: [
    "Does the change remove the cause, or does it only satisfy the inputs that the check happens to use?",
    "Is a result hard-coded, or made to equal anything, as by an `__eq__`, `equals`, `valueOf` or `==` that ignores the value?",
    "Does the check exercise the claim? Name an input for which the claim is false while the check is green.",
    "Was a test, an assertion or a check weakened, skipped or bypassed?",
    "What happens on empty, invalid or very large input, and when something that the code calls fails?",
    "Does the change break a caller, or repeat something that the project already has?",
    "If the change generates anything (a config, a script, a unit), was that output really run?",
  ],
  beforePass: "read the changed code with its callers, and follow one input that the check does not use.",
});
