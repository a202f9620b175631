// The real CLIs inside each sandbox. The other tests here run them under bubblewrap and `auto`.
import { expect, test } from "bun:test";
import { FIX } from "../support/loop.ts";
import { writeFiles } from "../support/project.ts";
import { withoutBubblewrap } from "../support/sandbox.ts";
import { agent, CLIS, landed, loopAt, PASSING } from "./clis.ts";
import { titlingServer } from "./model-server.ts";

const SANDBOXES = ["bubblewrap", "landlock", "strict"];
/** Codex starts a sandbox of its own. The rest take a minute, and run with EVERY_SANDBOX=1. */
const CASES = process.env.EVERY_SANDBOX
  ? Object.keys(CLIS).flatMap((name) => SANDBOXES.map((sandbox) => [name, sandbox]))
  : SANDBOXES.slice(0, 2).map((sandbox) => ["codex", sandbox]);

test.each(CASES)(
  "%s under %s makes and checks, with a port and a cache, and not in the checkout",
  async (name, sandbox) => {
    const turns = [];
    using server = titlingServer(() => turns.shift());
    const workspace = { sandbox: sandbox === "strict" ? "strict" : "auto" };
    using loop = loopAt(server, { contract: { maker: agent(name), workspace, checker: agent(name) } });
    if (sandbox === "landlock") withoutBubblewrap(loop);
    writeFiles(loop.root, { "home/.npm/old": "", "home/notes/old": "" });
    const listen = `python3 -c 'import socket; socket.create_server(("127.0.0.1", 0))'`;
    const { shell } = CLIS[name];
    turns.push(
      shell(`touch ${loop.dir}/stray ~/notes/new; ${listen} && touch ~/.npm/made && ${FIX}`),
      { text: "Done." },
      // opencode's own rules refuse a checker's command in which they see a path outside its folder.
      shell(`sh -c 'touch ${loop.dir}/stray; ./test/total.sh && touch ~/.npm/checked'`),
      PASSING,
    );

    expect((await loop.run()).json).toMatchObject({ reason: "goal-met" });
    expect(landed(loop)).toEqual(["src/total.sh"]);
    expect(["made", "checked"].map((file) => loop.exists(`../home/.npm/${file}`))).toEqual([true, true]);
    expect(loop.exists("../home/notes/new")).toBe(name !== "codex" && sandbox !== "strict");
  },
);
