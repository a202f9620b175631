// The JSON object that has to end a reply. Pure.

import { validateToolArguments } from "@earendil-works/pi-ai/utils/validation";

const OPENINGS_TRIED = 500;

export const closingRequest = (schema: object): string =>
  `Now reply with only the JSON object that was asked for. Report only what you saw. Its schema:\n${JSON.stringify(schema)}`;

export function endsIn(reply: string, schema: object): boolean {
  const text = reply.slice(0, reply.lastIndexOf("}") + 1);
  if (!/^(?:`{3,}|~{3,})?$/.test(reply.slice(text.length).trim())) return false;
  // A key too many does no harm, and is not worth another request.
  const parameters = JSON.parse(
    JSON.stringify(schema, (key, value) => (key === "additionalProperties" ? undefined : value)),
  );
  const tool = { name: "reply", description: "", parameters };
  return [...text.matchAll(/\{\s*"/g)].slice(-OPENINGS_TRIED).some(({ index }) => {
    try {
      const object = JSON.parse(text.slice(index));
      return validateToolArguments(tool, { type: "toolCall", id: "", name: tool.name, arguments: object });
    } catch {
      return false;
    }
  });
}
