import { defineRubric, type Rubric } from "proofloop/sdk";

export const document: Rubric = defineRubric({
  name: "document",
  questions: [
    "Does each figure, name, date and quotation match its source? Open the source; a citation alone shows nothing.",
    "Could the intended reader act on it with no other help? Follow its steps in order, and name the first that fails.",
    "Do the commands, paths, links and options that it mentions exist, and behave as it says?",
    "Does it contradict itself, or another document of the project that is still in force?",
    "Is anything that the claim asks for missing, or present only as a heading, a placeholder or a promise?",
    "Did the edit drop a fact, a warning or a limit that is still true?",
  ],
  beforePass: "read the whole document as its reader would, and trace its weightiest statements to their sources.",
});
