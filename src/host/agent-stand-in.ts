import { setTimeout as sleep } from "node:timers/promises";
import type { AgentAdapter, AgentRequest, Conversation, Launch, LineReader } from "proofloop/sdk";
import { checkedEvents, checkedLaunch, checkedReader } from "./adapter-output.ts";
import type { Session } from "./session.ts";
import { type Exported, pluginOf } from "./shapes.ts";
import { inTrusted } from "./stand-ins.ts";
import type { Trusted } from "./trust.ts";

function adapterIn({ exported }: Session, name: string): Exported["agents"][number] {
  const adapter = pluginOf(exported).agents.find((agent) => agent.name === name);
  if (!adapter) throw new Error(`it no longer has the agent ${name}`);
  return adapter;
}

async function readAll({ timed }: Session, reader: unknown, conversation: Conversation): Promise<void> {
  const read = checkedReader(await timed(reader)) as LineReader;
  for (let line = await conversation.read(); line !== undefined; line = await conversation.read()) {
    await conversation.emit(...checkedEvents(await timed(read(line))));
  }
  const exit = await conversation.ended();
  if (read.end) await conversation.emit(...checkedEvents(await timed(read.end(exit))));
}

/** A conversation lasts as long as the agent works, so until then the plugin need only show that it is alive. */
async function talk(session: Session, start: (checked: Conversation) => unknown, conversation: Conversation) {
  const invalid = Promise.withResolvers<never>();
  async function emit(...events: unknown[]): Promise<void> {
    try {
      await conversation.emit(...checkedEvents(events));
    } catch (error) {
      invalid.reject(error);
    }
  }
  const done = Promise.race([start({ ...conversation, emit }), invalid.promise]);
  const over = Promise.race([done, conversation.ended()]).then(() => true);
  while (!(await Promise.race([over, sleep(500, false)]))) await Promise.race([over, session.timed(session.ping())]);
  await session.timed(done);
}

/** Every outside adapter converses, since the answers of another process cannot be had synchronously. */
export const agentsOf = (plugin: Trusted): AgentAdapter[] =>
  plugin.agents.map((data) => ({
    ...data,
    launch: (request: AgentRequest): Promise<Launch> =>
      inTrusted(plugin, async (session) => {
        const { launch, reader } = adapterIn(session, data.name);
        const result = checkedLaunch(await session.timed(launch(request)));
        return reader ? { stdin: "", ...result } : result;
      }),
    main: (host) =>
      inTrusted(plugin, async (session) => {
        const { main } = adapterIn(session, data.name);
        if (typeof main !== "function") throw new Error(`its agent ${data.name} has no main`);
        await main(host);
      }),
    converse: (conversation, request) =>
      inTrusted(plugin, (session) => {
        const { reader, converse } = adapterIn(session, data.name);
        return reader
          ? readAll(session, reader(request), conversation)
          : talk(session, (checked) => converse?.(checked, request), conversation);
      }),
  }));
