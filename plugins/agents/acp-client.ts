import * as acp from "@agentclientprotocol/sdk";
import type { AgentEvent, AgentFailure, AgentRequest, Conversation } from "proofloop/sdk";
import { answerPermission } from "./acp-permission.ts";
import { failed, kindOf, lastWords } from "./shared.ts";

const AUTHENTICATION_REQUIRED = -32000;

function streamOf(conversation: Conversation): acp.Stream {
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  return acp.ndJsonStream(
    new WritableStream({ write: (bytes) => conversation.write(decoder.decode(bytes, { stream: true })) }),
    new ReadableStream({
      async pull(controller) {
        let line = await conversation.read();
        // Agents print banners and log lines between their messages.
        while (line !== undefined && !line.trimStart().startsWith("{")) line = await conversation.read();
        if (line === undefined) controller.close();
        else controller.enqueue(encoder.encode(`${line}\n`));
      },
    }),
  );
}

function eventsOf(update: acp.SessionUpdate): AgentEvent[] {
  if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text") {
    return [{ type: "text", text: update.content.text }];
  }
  if (update.sessionUpdate === "tool_call") {
    // Only what is said after the last tool is the reply.
    return [
      { type: "reply", text: "" },
      { type: "tool", name: update.kind ?? "other", detail: update.title },
    ];
  }
  const cost = update.sessionUpdate === "usage_update" ? update.cost : undefined;
  return cost?.currency === "USD" ? [{ type: "usage", usage: { usd: cost.amount } }] : [];
}

/** The protocol has a code for authentication alone. Some agents put the HTTP status in its place. */
function failureOf({ code, message, data }: acp.RequestError): AgentFailure {
  const text = data === undefined ? message : `${message} ${JSON.stringify(data)}`;
  return { kind: code === AUTHENTICATION_REQUIRED ? "authentication" : kindOf(code, text), message: text };
}

async function chooseModel(agent: acp.ClientContext, session: acp.ActiveSession, model: string): Promise<void> {
  const option = session.newSessionResponse.configOptions?.find(({ category }) => category === "model");
  if (!option) throw new Error("the agent offers no choice of model. Take out `model`, and name it in `args`");
  const choice = { sessionId: session.sessionId, configId: option.id, value: model };
  await agent.request(acp.methods.agent.session.setConfigOption, choice);
}

async function takeTurn(agent: acp.ClientContext, conversation: Conversation, request: AgentRequest): Promise<void> {
  const hello: acp.InitializeRequest = { protocolVersion: acp.PROTOCOL_VERSION, clientCapabilities: {} };
  const { protocolVersion } = await agent.request(acp.methods.agent.initialize, hello);
  if (protocolVersion !== hello.protocolVersion) throw new Error(`the agent speaks version ${protocolVersion} of ACP`);
  const session = await agent.buildSession(request.directory).start();
  if (request.model) await chooseModel(agent, session, request.model);
  // Its result, or its error, also arrives as the last update.
  session.prompt(request.prompt).catch(() => {});
  let next = await session.nextUpdate();
  for (; next.kind !== "stop"; next = await session.nextUpdate()) await conversation.emit(...eventsOf(next.update));
  if (next.stopReason === "end_turn") return;
  const kind = next.stopReason === "max_tokens" ? "overflow" : "other";
  await conversation.emit(failed({ kind, message: `The agent stopped early: ${next.stopReason}.` }));
}

/** Opens a session, sends the prompt, and follows the agent to the end of its turn. */
export async function prompt(conversation: Conversation, request: AgentRequest): Promise<void> {
  let silent = false;
  async function read(): Promise<string | undefined> {
    const line = await conversation.read();
    silent = line === undefined;
    return line;
  }
  try {
    await acp
      .client({ name: "proofloop" })
      .onRequest(acp.methods.client.session.requestPermission, ({ params }) => answerPermission(params, request))
      .connectWith(streamOf({ ...conversation, read }), (agent) => takeTurn(agent, conversation, request));
  } catch (error) {
    if (error instanceof acp.RequestError) return conversation.emit(failed(failureOf(error)));
    if (!silent) throw error;
    const { code, stderr } = await conversation.ended();
    if (code !== undefined) await conversation.emit(failed({ kind: "other", message: lastWords(code, stderr) }));
  }
}
