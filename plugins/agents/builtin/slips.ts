// A message that calls no tool, and yet is no reply. Pure.

import { endsIn } from "./closing.ts";
import { tooSmall } from "./faults.ts";
import type { Task } from "./task.ts";

interface Slip {
  /** For the model, which is told once. */
  reminder: string;
  /** For the user, if a maker or a planner does the same again and has never called a tool. */
  cause?: string;
}

/** What models write where the server has no parser for their calls. */
const CALL_AS_TEXT =
  /^(?:<tool_call>|<function=|\[TOOL_CALLS\]|\[?\{\s*"name":\s*"(?:read|search|write|edit|shell)",\s*"(?:arguments|parameters)")/m;

export function slipIn(
  text: string,
  isCutOff: boolean,
  { endpoint, replySchema }: Pick<Task, "endpoint" | "replySchema">,
): Slip | undefined {
  if (replySchema && endsIn(text, replySchema)) return undefined;
  // The context may have filled up in the middle of a message. The next request makes room.
  if (isCutOff && !replySchema)
    return {
      reminder: "Your message was cut off. Call a tool, or give a short reply.",
      cause: text.trim() ? undefined : tooSmall(endpoint),
    };
  if (!CALL_AS_TEXT.test(text)) return undefined;
  return {
    reminder: "Nothing was done, because that call came as text. Call the tool itself, or give your reply.",
    cause: `The server at ${endpoint.url} passes the model's tool calls on as text. Turn its parser for tool calls on, or choose another model.`,
  };
}
