// What a plugin may export. Members keep the fields that are not named here, so the SDK can grow.

import { API_VERSION } from "proofloop/sdk";
import * as v from "valibot";
import { valid } from "../system/json.ts";
import { VERSION } from "../system/runtime.ts";
import { RUNNER } from "./runner-shape.ts";

const Name = v.pipe(v.string(), v.regex(/^[\w@][\w@./-]{0,63}$/, "Expected a name of letters, digits and dashes"));
const Text = v.pipe(v.string(), v.nonEmpty("Expected some text"));
const Texts = v.pipe(v.array(Text), v.nonEmpty("Expected at least one entry"));

const DETECTOR = { name: Name, files: Texts };
const LIST = { name: Name, files: Texts };
const AGENT = {
  name: Name,
  program: v.optional(Text),
  abilities: v.optional(v.record(v.string(), v.boolean())),
  permissionFlags: v.optional(v.array(Text)),
};
const Runner = v.strictObject({ name: Name, ...RUNNER });
const Rubric = v.looseObject({ name: Name, questions: Texts, beforePass: v.optional(Text) });

const members = <Member extends v.GenericSchema<unknown, { name: string }>>(member: Member) =>
  v.pipe(
    v.optional(v.array(member), []),
    v.check((all) => new Set(all.map(({ name }) => name)).size === all.length, "Two have the same name"),
  );
const IDENTITY = { name: Name, version: v.pipe(Text, v.maxLength(64)), apiVersion: v.number() };

/** A plugin's data without its functions, as the user's configuration keeps it. */
export const Description = v.object({
  ...IDENTITY,
  detectors: members(v.looseObject(DETECTOR)),
  agents: members(v.looseObject(AGENT)),
  lists: members(v.looseObject(LIST)),
  runners: members(Runner),
  rubrics: members(Rubric),
});
export type Description = v.InferOutput<typeof Description>;

const Agent = v.pipe(
  v.looseObject({
    ...AGENT,
    launch: v.function(),
    reader: v.optional(v.function()),
    converse: v.optional(v.function()),
  }),
  v.check(({ reader, converse }) => Boolean(reader) !== Boolean(converse), "Expected either a reader or converse"),
);

const Exported = v.strictObject({
  ...IDENTITY,
  detectors: members(v.looseObject({ ...DETECTOR, detect: v.function() })),
  agents: members(Agent),
  lists: members(v.looseObject({ ...LIST, read: v.function() })),
  runners: members(Runner),
  rubrics: members(Rubric),
});
export type Exported = v.InferOutput<typeof Exported>;

/** Undefined if this program speaks the plugin's version of the SDK. */
export function apiProblem(apiVersion: unknown): string | undefined {
  if (apiVersion === API_VERSION) return undefined;
  const port = `port it to the SDK that \`proofloop plugin new my-plugin\` writes and set apiVersion: ${API_VERSION}`;
  const remedy =
    typeof apiVersion === "number" && apiVersion > API_VERSION ? `Upgrade Proofloop, or ${port}` : `To use it, ${port}`;
  return `its apiVersion is ${JSON.stringify(apiVersion) ?? "missing"}, and Proofloop ${VERSION} has ${API_VERSION}. ${remedy}`;
}

export function pluginOf(exported: unknown): Exported {
  if (typeof exported !== "object" || exported === null) {
    throw new Error("its default export is no plugin. Write `export default definePlugin({ … })`");
  }
  const problem = apiProblem(Reflect.get(exported, "apiVersion"));
  if (problem) throw new Error(problem);
  return valid(Exported, exported, "its definition");
}
