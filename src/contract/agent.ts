import * as v from "valibot";
import { Command, list, section, Text } from "./values.ts";

const WORD = "must be text. Put quotes around it";
// A number with a fraction is refused, since YAML would read 1.10 as 1.1.
const Word = v.pipe(
  v.union([v.string(), v.pipe(v.number(), v.safeInteger(WORD)), v.boolean()], WORD),
  v.transform(String),
  v.excludes("\0", "must not hold a NUL character"),
);

const VARIABLES = "must hold names and values, as in { NAME: value }";
const VariableName = v.pipe(v.string(), v.regex(/^[A-Za-z_]\w*$/));
const Variables = v.pipe(
  v.custom<Record<string, unknown>>(
    (input) =>
      typeof input === "object" && input !== null && Object.keys(input).every((name) => v.is(VariableName, name)),
    VARIABLES,
  ),
  v.record(v.string(), Word, VARIABLES),
);

const PRICE = "must be a number of dollars per million tokens, without a currency sign";
const Price = v.pipe(v.number(PRICE), v.finite(PRICE), v.minValue(0, PRICE));

const PricesSchema = section({
  input: Price,
  output: Price,
  cacheRead: v.optional(Price),
  cacheWrite: v.optional(Price),
});

export const ServerUrl: v.GenericSchema<string, string> = v.pipe(
  Text,
  v.check(
    (text) => /^https?:\/\//i.test(text) && URL.canParse(text),
    "must be an address, as in http://127.0.0.1:8080/v1",
  ),
  v.check((text) => !/^\w+:\/\/[^/]*@/.test(text), "must hold no password. Name the key's variable with keyFrom"),
);

const KEY_FROM = "must be the name of the variable that holds the key, as in OPENAI_API_KEY, and not the key itself";

export const KeyVariable: v.GenericSchema<string, string> = v.pipe(
  v.string(KEY_FROM),
  v.regex(/^[A-Za-z_]\w*$/, KEY_FROM),
);

const OneAgent = section({
  agent: Text,
  url: v.optional(ServerUrl),
  api: v.optional(v.picklist(["openai", "anthropic"], "must be openai or anthropic")),
  keyFrom: v.optional(KeyVariable),
  model: v.optional(Text),
  command: v.optional(Command),
  args: v.optional(list(Word)),
  env: v.optional(Variables),
  prices: v.optional(PricesSchema),
});

export const AgentSchema = section({ ...OneAgent.entries, fallback: v.optional(OneAgent) });

export const MakerSchema = section({ ...AgentSchema.entries, escalate: v.optional(AgentSchema) });

export type AgentSettings = v.InferOutput<typeof AgentSchema>;
/** Dollars per million tokens. */
export type Prices = v.InferOutput<typeof PricesSchema>;
