import "./isolation.ts";
import { expect, test } from "bun:test";
import { FIX, Loop } from "../support/loop.ts";
import { modelServer, playing, shell } from "../support/model-server.ts";

test("the built-in agent meets a goal in a root that has only the binary, git and a shell", async () => {
  using server = modelServer(playing({ tool: "search", input: { pattern: "total" } }, shell(FIX)));
  const agent = { agent: "builtin", url: server.url };
  using loop = new Loop({ contract: { maker: agent, checker: agent } });
  loop.sh(`mkdir "$BOX/root"; cd "$BOX/root"; mkdir bin dev proc tmp
    cp "$PROOFLOOP" "$(command -v git)" /bin/sh bin
    cp --parents $(ldd bin/* | grep -o '/[^ ]* (' | cut -d' ' -f1 | sort -u) .
    cp -a "$OLDPWD" project; cp -a "$HOME" home`);
  const enter = `cd "$BOX/root"; mount --rbind /dev dev; mount --rbind /proc proc
    exec env -i PATH=/bin HOME=/home "$(command -v unshare)" --root . --wd /project proofloop "$@"`;
  loop.command = ["unshare", "--mount", "sh", "-ec", enter, "sh"];
  const run = await loop.run();
  expect([run.stderr, run.json?.reason]).toEqual(["", "goal-met"]);
  expect(server.requests[1].results[0]).toContain("src/total.sh:1:");
  expect(loop.sh('git -C "$BOX/root/project" show proofloop/loop:src/total.sh')).toContain("$1 * $2");
});
