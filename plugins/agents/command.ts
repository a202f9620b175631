import { type AgentAdapter, defineAgent, type LineReader } from "proofloop/sdk";

/** As in aider's "Tokens: 2.5k sent, 76 received." */
const USAGE_LINE = /^\W{0,3}(?:total )?(?:tokens?|cost|usage|duration)\b[\w ()]{0,20}[:=]\W{0,20}\d/i;
const FOOTER_LIMIT = 4000;
const ENDS_OBJECT = /(?:\}|```|~~~)$/;

/** Many programs print what a call cost after the model's reply. That must not hide the object which ends the reply. */
function reader(): LineReader {
  let [afterObject, footer] = [false, ""];
  return (line) => {
    const words = line.trim();
    const endsObject = ENDS_OBJECT.test(words.slice(-3));
    const text = `${footer}${line}\n`;
    const isFooter = !endsObject && (footer !== "" || (afterObject && USAGE_LINE.test(words)));
    footer = isFooter && text.length < FOOTER_LIMIT ? text : "";
    if (words) afterObject = endsObject;
    return footer ? [] : [{ type: "text", text }];
  };
}

/** Any program: the prompt goes to its standard input, and its standard output is its reply. */
export const command: AgentAdapter = defineAgent({
  name: "command",
  launch(request) {
    if (!request.command) throw new Error("it needs a program, as in { agent: command, command: [./my-agent] }");
    return { command: request.command, stdin: request.prompt };
  },
  reader,
});
