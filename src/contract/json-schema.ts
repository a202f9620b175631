import { type JsonSchema, toJsonSchema } from "@valibot/to-json-schema";
import { SettingsSchema } from "./schema.ts";
import { Duration, Id } from "./values.ts";

/** Rules that are code, or need more of a regular expression than every validator has. */
const PATTERNS = new Map<unknown, string>([
  [Duration.pipe[1], "^ *([0-9]+(\\.[0-9]+)? *([mM][sS]|[dhmsDHMS]) *)+$"],
  [Id.pipe[1], "^[^\\x00-\\x2f:-@\\x5b-`{-\\x7f][^\\x00-,/:-@\\x5b-\\x5e`{-\\x7f]{0,63}$"],
]);

/** The front matter's JSON Schema, for editors. It accepts whatever the parser does, which also checks more. */
export const contractJsonSchema = (): JsonSchema => ({
  title: "The front matter of a Proofloop contract",
  ...toJsonSchema(SettingsSchema, {
    typeMode: "input",
    errorMode: "ignore",
    overrideAction({ valibotAction, jsonSchema }) {
      const pattern = PATTERNS.get(valibotAction);
      return pattern ? { ...jsonSchema, pattern } : undefined;
    },
  }),
});
