// The objects that end a reply, for an agent that can hold its model to a JSON Schema. A model writes the properties in
// this order, so the reasons come before the decision.

import type { JsonSchema } from "proofloop/sdk";

const TEXT = { type: "string" };
const oneOf = (...words: string[]): JsonSchema => ({ type: "string", enum: words });
const listOf = (items: JsonSchema): JsonSchema => ({ type: "array", items });
const objectOf = (required: object, optional: object = {}): JsonSchema => ({
  type: "object",
  properties: { ...required, ...optional },
  required: Object.keys(required),
  additionalProperties: false,
});

export const VERDICT_SCHEMA: JsonSchema = objectOf({
  evidence: listOf(objectOf({ action: TEXT, observed: TEXT })),
  findings: listOf(
    objectOf(
      { summary: TEXT, severity: oneOf("fatal", "major", "minor") },
      { criterion: TEXT, outOfScope: { type: "boolean" } },
    ),
  ),
  verdict: {
    ...oneOf("fail", "escalate", "pass"),
    description: "Unless your own evidence shows the claim, it is fail",
  },
});

const NAMES = listOf(TEXT);

/** `files` are the hidden tests to drop, where the ruling is on those. */
export const RULING_SCHEMA: JsonSchema = objectOf(
  { reason: TEXT, quote: TEXT, ruling: { ...oneOf("deny", "allow"), description: "If in doubt, deny" } },
  { files: NAMES },
);

const TARGET = { type: ["number", "string"] };
const CRITERION = objectOf(
  { id: TEXT, claim: TEXT },
  {
    files: NAMES,
    hidden: NAMES,
    needs: NAMES,
    mustPass: NAMES,
    failsIf: TEXT,
    measure: TEXT,
    atMost: TARGET,
    atLeast: TARGET,
    optimize: oneOf("lower", "higher"),
    figure: TEXT,
    count: TEXT,
  },
);

export const PLAN_SCHEMA: JsonSchema = {
  anyOf: [
    objectOf({ plan: objectOf({ criteria: listOf(CRITERION) }) }),
    objectOf({ blocked: TEXT }, { options: NAMES }),
  ],
};
