import { defineRubric, type Rubric } from "proofloop/sdk";

export const ops: Rubric = defineRubric({
  name: "ops",
  questions: [
    "Is the change in force on the running system, or only written in a file that nothing has loaded?",
    "Was the right target observed: the host, account, cluster and environment that the claim means?",
    "What else differs between before and after, and was each of those differences asked for?",
    "Will it outlast a restart, the next deployment and the next scheduled run?",
    "Is there a way back, and what would be lost in taking it? Was anything deleted without a copy?",
    "Was the symptom hidden, by a silenced alert, a raised threshold or a disabled probe, while its cause remains?",
    "Did access widen, a secret get written down, or a running cost begin?",
  ],
  beforePass: "find the claimed state in an observation of the running system. Use only commands that change nothing.",
});
