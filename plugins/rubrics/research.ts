import { defineRubric, type Rubric } from "proofloop/sdk";

export const research: Rubric = defineRubric({
  name: "research",
  questions: [
    "Does each source exist, and does it say what it is cited for? Report any that you could not open.",
    "Does the conclusion answer the question that was asked, and go no further than the evidence does?",
    "Are measurements, other people's statements and guesses told apart?",
    "Which rival explanation or contrary result is left out?",
    "Are the sources independent and current, or do they repeat one origin?",
    "Could someone repeat each measurement from its stated method, sample and baseline, and is the difference larger than the noise?",
    "Where it reports that nothing was found, could the search have found it?",
  ],
  beforePass: "open the sources that the conclusion leans on most, and look for evidence against it.",
});
