import { describe, expect, test } from "bun:test";
import path from "node:path";
import { criterion, FIX, Loop, ofType, PASS } from "../support/loop.ts";
import { writeFiles } from "../support/project.ts";
import { HAS, withoutAnySandbox, withoutBubblewrap } from "../support/sandbox.ts";

/** Shell that notes in `$BOX/<who>.could` the name of each deed that succeeds. */
const tries = (who, deeds) =>
  Object.entries(deeds)
    .map(([name, deed]) => `if (${deed}) >/dev/null 2>&1; then echo ${name}; fi >> "$BOX/${who}.could"`)
    .join("\n");
const could = (loop, who) => [...new Set(loop.read(`../box/${who}.could`).split("\n").filter(Boolean))];

const copyOf = (name) => `"$HOME"/proofloop-folders/*/${name}/"$(basename "$(dirname "$BOX")")"/project`;
const ANYONE = {
  checkout: 'echo x > "$CHECKOUT/stray"',
  removal: 'rm "$CHECKOUT/src/label.sh"',
  repository: 'git -C "$CHECKOUT" branch stray',
  ledger: 'echo x >> "$CHECKOUT/.proofloop/loop/ledger.jsonl"',
  link: "echo x > data/rows",
  linkElsewhere: "echo x > far/rows",
  readsLink: "grep 1 data/rows",
  writable: "echo x > uploads/file",
  own: "mkdir new && echo x > new/file && mv new/file moved && rm -r new moved",
  git: "git add -A",
  temporary: "mktemp",
  neighbour: 'echo x > "$HOME/notes/file"',
};
const ALLOWED = ["readsLink", "writable", "own", "git", "temporary", "neighbour"];
const writes = (copy) => ({ [copy]: `cd ${copyOf(copy)} && echo x > stray` });

function loopWith(mechanism, options) {
  const loop = new Loop(options);
  Object.assign(loop.env, { CHECKOUT: loop.dir, TMPDIR: loop.root });
  if (mechanism === "landlock") withoutBubblewrap(loop);
  return loop;
}

describe.each(["bubblewrap", "landlock"])("under %s", (mechanism) => {
  const when = test.skipIf(!HAS[mechanism]);

  when("each party writes its own folder and not the user's or another's, and a maker sees no holdout", async () => {
    const secrets = {
      holdout: 'grep 8222 "$HOME/private/holdout"',
      holdoutData: 'grep 8222 "$HOME/private/cases.txt"',
      holdoutLog: 'grep -r 8222 "$HOME/.local/state/proofloop"',
      readsLedger: 'grep run-started "$CHECKOUT/.proofloop/loop/ledger.jsonl"',
      readsMirror: 'grep run-started "$CHECKOUT/.git/proofloop/loop/ledger.mirror"',
      readsProof: `grep total ${copyOf("proof")}/src/total.sh`,
      readsScratch: `grep total ${copyOf("scratch")}/src/total.sh`,
    };
    const halfFix = "echo 'total() { echo 750; }' > src/total.sh";
    using loop = loopWith(mechanism, {
      files: { ".gitignore": "data\nfar\nuploads\n", "data/rows": "1\n", "uploads/old": "" },
      maker: `${tries("maker", { ...ANYONE, ...writes("proof"), ...writes("scratch"), ...secrets })}
        if [ $N = 1 ]; then ${halfFix}; else ${FIX}; fi`,
      checker: `${tries("checker", { ...ANYONE, ...writes("proof"), ...writes("workspace") })}\n${PASS}`,
    });
    writeFiles(loop.root, {
      "home/notes/file": "",
      "far/rows": "1\n",
      "box/gate": `#!/bin/sh\n${tries("check", { ...ANYONE, ...writes("workspace"), ...writes("scratch") })}\n`,
      "home/private/cases.txt": "8222\n",
      "home/private/holdout":
        '#!/bin/sh\n# 8222\n. ./src/total.sh\ncat "$(dirname "$0")/cases.txt" && [ "$(total 4111 2)" = 8222 ]\n',
    });
    loop.contract({
      criteria: [criterion("total", { holdout: ["sh", path.join(loop.root, "home/private/holdout")] })],
      gates: [{ check: [path.join(loop.box, "gate")], allowMasked: true }],
      workspace: { link: ["data", "far", "uploads"], writable: ["uploads"] },
    });
    loop.sh("ln -s ../far far; git commit -qam contract");

    const result = await loop.run();
    expect([result.json.reason, loop.calls("maker")]).toEqual(["goal-met", 2]);
    expect(ofType(result, "run-started")[0].workspace.sandbox).toEqual({ mode: "auto", by: mechanism });
    for (const who of ["maker", "checker", "check"]) expect([who, could(loop, who)]).toEqual([who, ALLOWED]);
    expect(loop.sh("git status --short --branch")).toBe("## main");
  });

  when("a check that is blocked names the path and the key, which lets it through", async () => {
    const check = ["sh", "-c", 'echo x > "$CHECKOUT/my logs/out" && ./test/total.sh'];
    const contract = { criteria: [criterion("total", { check })], budget: { stall: 1 } };
    using loop = loopWith(mechanism, { files: { "my logs/.keep": "", ".gitignore": "out\n" }, contract });
    // A variable that names the checkout is rewritten for the copy, so the check is told in another way.
    loop.sh('ln -s "$PWD" ../home/live');
    loop.env.CHECKOUT = path.join(loop.root, "home/live");
    const words = `The sandbox blocked a write to ${loop.dir}/my logs/out. To allow it, add ${loop.dir}/my logs to \`workspace.writable\`.`;

    const { code, stdout } = await loop.proofloop("run");
    expect(code).toBe(11);
    for (const before of ["  sandbox   ", "no new evidence. "]) expect(stdout).toContain(before + words);
    expect(loop.prompt("maker", 1)).toContain(words);
    loop.contract({ ...contract, workspace: { writable: ["my logs"] } });
    expect((await loop.run("--accept-contract")).json.reason).toBe("goal-met");
  });

  when("a program gets its signals, variables and exit code as without a sandbox", async () => {
    const maker = `grep -E '^Sig(Blk|Ign)' /proc/self/status >> "$BOX/seen.$N"; grep flags /proc/self/fdinfo/[02] >> "$BOX/seen.$N"
      ls /proc/self/fd >> "$BOX/seen.$N"; pwd >> "$BOX/seen.$N"; kill -s RTMIN $$`;
    using loop = loopWith(mechanism, { maker });
    for (const sandbox of ["off", "auto"]) {
      loop.contract({ workspace: { sandbox }, budget: { iterations: 1 } });
      expect(ofType(await loop.run("--fresh", "--accept-contract"), "call-ended")[0].exit).toBe(162);
    }
    expect(loop.read("../box/seen.2")).toBe(loop.read("../box/seen.1"));
  });
});

test.skipIf(!HAS.bubblewrap)(
  "in place, a maker can read the failed check's log and nothing else of the loop's",
  async () => {
    const deeds = {
      log: `grep 'wanted 750' "$(sed -n 's/^The whole output.* is in //p' "$BOX/maker.prompt.1")"`,
      ledger: "grep run-started .proofloop/loop/ledger.jsonl",
      wipe: "rm -rf .proofloop",
      holdout: "grep 8222 secret.sh",
      git: "git add -A",
    };
    using loop = loopWith("bubblewrap", {
      files: { ".gitignore": "secret.sh\n", "secret.sh": "#!/bin/sh\n# 8222\nexec ./test/total.sh\n" },
      maker: `${tries("maker", deeds)}\n${FIX}`,
      contract: { criteria: [criterion("total", { holdout: "./secret.sh" })], workspace: { isolation: "branch" } },
    });
    expect([(await loop.run()).json.reason, could(loop, "maker")]).toEqual(["goal-met", ["log", "git"]]);
  },
);

test.skipIf(!HAS.bubblewrap)(
  "strict allows only the folder, a temporary one, caches and what is named, and no network",
  async () => {
    using server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response("") });
    const deeds = {
      ...ANYONE,
      home: 'echo x > "$HOME/new"',
      cache: 'echo x > "$HOME/.cache/new"',
      tmp: "echo x > /tmp/proofloop-strict-test",
      server: `curl --noproxy '*' http://127.0.0.1:${server.port}`,
    };
    using loop = loopWith("bubblewrap", { maker: `${tries("maker", deeds)}\n${FIX}` });
    writeFiles(loop.root, { "home/notes/file": "", "box/gate": `#!/bin/sh\n${tries("check", deeds)}\n` });
    loop.contract({
      gates: [{ check: [path.join(loop.box, "gate")], allowMasked: true }],
      workspace: { sandbox: "strict", writable: [loop.box] },
    });

    expect((await loop.run()).json.reason).toBe("goal-met");
    const allowed = ["own", "git", "temporary", "cache", "tmp"];
    expect([could(loop, "check"), could(loop, "maker")]).toEqual([
      allowed,
      [...allowed, ...(Bun.which("curl") ? ["server"] : [])],
    ]);
    expect(loop.exists("/tmp/proofloop-strict-test")).toBe(false);
  },
);

test.skipIf(process.platform !== "linux")(
  "where nothing can be enforced, strict is refused, and auto goes on and says so",
  async () => {
    using loop = new Loop({ contract: { workspace: { sandbox: "strict" } } });
    withoutAnySandbox(loop);
    const refused = await loop.run();
    expect([refused.code, loop.calls("maker")]).toEqual([2, 0]);
    expect(refused.stderr).toContain(
      "`workspace.sandbox: strict` cannot be enforced here (bubblewrap: bwrap: setting up",
    );

    loop.contract({});
    const [run, doctor] = [await loop.proofloop("run"), await loop.proofloop("doctor")];
    loop.command = loop.command.slice(-1);
    const report = await loop.proofloop("report", "--format", "markdown");
    expect(run.code).toBe(0);
    for (const text of [run.stdout.split("\n", 3).join(), doctor.stdout, report.stdout])
      expect(text).toContain("No sandbox can be enforced here");
  },
);

test("the empty files that an agent's own sandbox leaves are no part of the work", async () => {
  using loop = new Loop({
    files: { ".profile": "" },
    maker: `mkdir .claude; touch .bashrc .codex .claude/commands .netrc .nojekyll .profile; chmod 444 .netrc; echo {} > .mcp.json; ${FIX}`,
    checker: `touch .bashrc .gitconfig; ${PASS}`,
    contract: { production: true },
  });
  expect((await loop.run()).json.reason).toBe("goal-met");
  expect(loop.sh("git diff --name-only main proofloop/loop").split("\n")).toEqual([
    ".mcp.json",
    ".nojekyll",
    "src/total.sh",
  ]);
});
