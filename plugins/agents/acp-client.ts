import * as acp from "@agentclientprotocol/sdk";
import type { AgentRequest, Conversation } from "proofloop/sdk";
import { eventsOf, failureOf } from "./acp-events.ts";
import { answerOf, isAllowed } from "./acp-permission.ts";
import { failed, lastWords } from "./support/failures.ts";

const NUDGES = 5;
const GO_ON = "That was refused, and will be again. Carry on without it, and end with the reply that was asked for.";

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

async function chooseModel(agent: acp.ClientContext, session: acp.ActiveSession, model: string): Promise<void> {
  const option = session.newSessionResponse.configOptions?.find(({ category }) => category === "model");
  if (!option) throw new Error("the agent offers no choice of model. Take out `model`, and name it in `args`");
  const choice = { sessionId: session.sessionId, configId: option.id, value: model };
  await agent.request(acp.methods.agent.session.setConfigOption, choice);
}

async function openSession(agent: acp.ClientContext, { directory, model }: AgentRequest): Promise<acp.ActiveSession> {
  const hello: acp.InitializeRequest = { protocolVersion: acp.PROTOCOL_VERSION, clientCapabilities: {} };
  const { protocolVersion } = await agent.request(acp.methods.agent.initialize, hello);
  if (protocolVersion !== hello.protocolVersion) throw new Error(`the agent speaks version ${protocolVersion} of ACP`);
  const session = await agent.buildSession(directory).start();
  if (model) await chooseModel(agent, session, model);
  return session;
}

/** Sends one prompt. Returns whether the turn ended well, but with nothing said after the last tool. */
async function endsMute(session: acp.ActiveSession, conversation: Conversation, text: string): Promise<boolean> {
  // Its result, or its error, also arrives as the last update.
  session.prompt(text).catch(() => {});
  let [next, mute] = [await session.nextUpdate(), true];
  for (; next.kind !== "stop"; next = await session.nextUpdate()) {
    const events = eventsOf(next.update);
    for (const { type } of events) if (type === "text" || type === "tool") mute = type === "tool";
    await conversation.emit(...events);
  }
  if (next.stopReason === "end_turn") return mute;
  const kind = next.stopReason === "max_tokens" ? "overflow" : "other";
  await conversation.emit(failed({ kind, message: `The agent stopped early: ${next.stopReason}.` }));
  return false;
}

/** Opens a session, sends the prompt, and follows the agent until it has replied. */
export async function prompt(conversation: Conversation, request: AgentRequest): Promise<void> {
  let [closed, refusals] = [false, 0];
  async function read(): Promise<string | undefined> {
    const line = await conversation.read();
    closed = line === undefined;
    return line;
  }
  async function work(agent: acp.ClientContext): Promise<void> {
    const session = await openSession(agent, request);
    // Some agents take a refusal for the end of their turn.
    for (let turn = 0, refused = 0; turn <= NUDGES; turn++, refused = refusals) {
      if (!(await endsMute(session, conversation, turn ? GO_ON : request.prompt)) || refusals === refused) return;
    }
  }
  const client = acp
    .client({ name: "proofloop" })
    .onRequest(acp.methods.client.session.requestPermission, ({ params }) => {
      const allowed = isAllowed(params.toolCall, request);
      if (!allowed) refusals++;
      return answerOf(allowed, params.options);
    });
  try {
    await client.connectWith(streamOf({ ...conversation, read }), work);
  } catch (error) {
    if (error instanceof acp.RequestError) return conversation.emit(failed(failureOf(error)));
    if (!closed) throw error;
    const { code, stderr } = await conversation.ended();
    if (code !== undefined) await conversation.emit(failed({ kind: "other", message: lastWords(code, stderr) }));
  }
}
