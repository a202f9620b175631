import { describe, expect, test } from "bun:test";
import { FIX, Loop, ofType, SHOP } from "../support/loop.ts";
import { modelServer, PASSED, playing, refusal, shell } from "../support/model-server.ts";
import { installed, isAlive, Project, until } from "../support/project.ts";

const KEY = "plain-words-open-the-door";

const served = ({ url }, agent = {}, { contract = {}, ...rest } = {}) =>
  new Loop({
    contract: { maker: { agent: "builtin", url, ...agent }, checker: { agent: "builtin", url, ...agent }, ...contract },
    ...rest,
  });

const EDIT = { tool: "edit", input: { path: "src/total.sh", old: "$(($1))", new: "$(($1 * $2))" } };

describe.concurrent("the built-in agent", () => {
  test.each(["openai", "anthropic"])(
    "works and checks over the %s API, and its commands never see the key",
    async (api) => {
      const calls = [
        { tool: "search", input: { pattern: "total\\(\\)", path: "src" } },
        shell("env; cat /proc/$PPID/environ /proc/$PPID/cmdline"),
        shell("touch pushed; git -C . push"),
        EDIT,
      ];
      using server = modelServer(playing(...calls));
      using loop = served(
        server,
        { api, keyFrom: "LLM" },
        { env: { LLM: KEY, COPY: KEY, HTTP_PROXY: "http://127.0.0.1:1" } },
      );
      const run = await loop.run();
      expect(run.json.reason).toBe("goal-met");
      expect(loop.landed("src/total.sh")).toContain("$1 * $2");
      expect(loop.landed("pushed")).toBeUndefined();
      const { results, headers, model } = server.requests[4];
      expect(results[0]).toBe("src/total.sh:1:total() { echo $(($1)); }\n");
      expect(results[1]).toContain("PROOFLOOP_ROLE=maker");
      expect(results[1]).not.toContain(KEY);
      expect(results[2]).toContain("`git push` is forbidden");
      expect([model, headers.authorization ?? `Bearer ${headers["x-api-key"]}`]).toEqual(["small", `Bearer ${KEY}`]);
      const used = ofType(run, "call-ended").map(({ usage }) => [usage.inputTokens, usage.outputTokens]);
      expect(used).toEqual([
        [5000, 250],
        [2000, 100],
      ]);
    },
  );

  test("sends no key unasked, and copes with a message that is cut off, and a call with no id and an object as arguments", async () => {
    const call = { id: undefined, function: { name: "edit", arguments: EDIT.input } };
    const cutOff = { text: "First I will", finish: "length" };
    using server = modelServer((request) => (request.number === 1 ? cutOff : playing({ tool: "edit", call })(request)));
    using loop = served(server, {}, { env: { OPENAI_API_KEY: KEY, OPENAI_ORG_ID: KEY } });
    expect((await loop.run()).json.reason).toBe("goal-met");
    expect(JSON.stringify(server.requests)).not.toContain(KEY);
    expect(server.requests[0].headers.authorization).toBeUndefined();
    expect(server.requests[1].messages.at(-1).content).toContain("was cut off");
    expect(server.requests[2].messages.at(-1).tool_call_id).not.toBeEmpty();
  });

  test.each([true, false])(
    "asks again for a verdict that came as prose (the server takes a schema: %p)",
    async (takes) => {
      using server = modelServer((request) => {
        if (request.response_format && !takes) return refusal(400, "response_format is unknown");
        if (request.tool_choice === "none") return { text: PASSED };
        return request.isChecker && request.results.length > 0 ? { text: "It looks right." } : playing(EDIT)(request);
      });
      using loop = served(server);
      const run = await loop.run();
      expect([run.json.reason, ofType(run, "verdict-void")]).toEqual(["goal-met", []]);
      const schemas = server.requests.flatMap(
        ({ response_format }) => response_format?.json_schema.schema.required ?? [],
      );
      expect(schemas).toEqual(["evidence", "findings", "verdict"]);
    },
  );

  test("a pass is void if the checker called only a tool that it does not have", async () => {
    using server = modelServer((request) =>
      request.isChecker && request.results.length === 0 ? EDIT : playing(EDIT)(request),
    );
    using loop = served(server);
    const run = await loop.run();
    expect(run.json.reason).toBe("needs-human");
    expect(ofType(run, "verdict-void")[0].summary).toContain("it used no tool");
  });

  test("sends no request once the token cap is reached", async () => {
    using server = modelServer(({ number }) => shell(`echo ${number}`));
    using loop = served(server, {}, { contract: { budget: { tokens: 3000 } } });
    expect((await loop.run()).json.reason).toBe("budget");
    expect(server.requests).toHaveLength(3);
  });

  test("the token cap cuts a reply that never ends", async () => {
    const piece = `data: ${JSON.stringify({ choices: [{ delta: { content: "again ".repeat(200) } }] })}\n\n`;
    const pull = (stream) => Bun.sleep(20).then(() => stream.enqueue(piece));
    using server = modelServer(() => new Response(new ReadableStream({ pull })));
    using loop = served(server, {}, { contract: { budget: { tokens: 5000 } } });
    const run = await loop.run();
    expect([run.json.reason, ofType(run, "call-ended")[0].cutBy]).toEqual(["budget", "tokens"]);
  });

  test("keeps its conversation through a rate limit, and trims it to a small context", async () => {
    let steps = 0;
    using server = modelServer((request) => {
      if (request.number === 2) return refusal(429, "slow down", { "retry-after": "0" });
      if (request.size > 16_000) return refusal(400, "request exceeds the available context size");
      if (request.isChecker) return playing()(request);
      return ++steps <= 8 ? shell(`seq ${steps} 100000`) : steps === 9 ? EDIT : { text: "Mended." };
    });
    using loop = served(server);
    const run = await loop.run();
    expect([run.json.reason, ofType(run, "call-ended").length]).toEqual(["goal-met", 2]);
    expect(server.requests[1].results[0]).toMatch(
      /^1\n.*\n\[\d+ characters were cut here.*\n100000\n\[Exit code 0\]$/s,
    );
  });

  test.each([
    ["a refused key", () => refusal(401, `${KEY} is wrong`), /refused the key.*\[redacted\] is wrong/],
    ["an unknown model", () => refusal(404, "model 'big' not found"), /has no model "big".*offers: small/],
    ["a small context", () => refusal(400, "prompt is too long"), /too small a context/],
    ["a server that does not stream", () => Response.json({ choices: [] }), /does not stream/],
    ["a server that has no parser for calls", () => ({ text: "<tool_call>{}" }), /tool calls on as text/],
    ["a context with no room for a reply", () => ({ text: "", finish: "length" }), /too small a context/],
    ["a server that is loading", () => refusal(503, "Loading model", { "retry-after": "60" }), /still loading/],
  ])("names %s, and spends no iteration", async (_, script, message) => {
    using server = modelServer(script);
    const settings = { env: { LLM: KEY }, contract: { budget: { wait: "1s" } } };
    using loop = served(server, { model: "big", keyFrom: "LLM" }, settings);
    const run = await loop.run();
    expect(run.json).toMatchObject({ reason: "needs-human", detail: expect.stringMatching(message) });
    expect(ofType(run, "iteration-ended").map(({ outcome }) => outcome)).toEqual(["unstarted"]);
  });

  test("the model and the user learn of a service that was ended, and a long line is cut with a note", async () => {
    const service = 'sleep 300 >/dev/null 2>&1 & until [ "$(ps -o comm= -p $!)" = sleep ]; do :; done';
    const script = playing(shell(service), shell("seq -s, 50000"), EDIT);
    using server = modelServer((request) => ({ ...script(request), finish: null }));
    using loop = served(server);
    const { code, stdout } = await loop.proofloop("run");
    expect([code, stdout]).toEqual([0, expect.stringContaining("sleep was left running")]);
    const [started, long] = server.requests[2].results;
    expect(started).toContain("[Ended with the command: sleep.");
    expect(long).toMatch(/^1,2,.*characters were cut here.*,50000\n\[Exit code 0\]$/s);
  });

  test("a stream that ends early is no reply, and leaves the token cap in force", async () => {
    const half = () => new Response('data: {"choices": [{"delta": {"content": "First I"}}]}\n\n');
    using server = modelServer((request) => (request.number === 1 ? half() : playing(EDIT)(request)));
    using loop = served(server, {}, { contract: { budget: { tokens: 100_000 } } });
    const run = await loop.run();
    expect([run.json.reason, ofType(run, "call-ended").length]).toEqual(["goal-met", 2]);
  });

  test("asks for a shorter reply where the Messages API refuses the first limit", async () => {
    using server = modelServer((request) =>
      request.max_tokens > 8192 ? refusal(400, "max_tokens exceeds the context length") : playing(EDIT)(request),
    );
    using loop = served(server, { api: "anthropic" });
    expect((await loop.run()).json.reason).toBe("goal-met");
  });

  test("says so when the context holds the prompt but no step of work", async () => {
    using server = modelServer(({ results, number }) =>
      results.length > 0 ? refusal(400, "prompt is too long") : shell(`seq ${number} 9999 # ${"x".repeat(2000)}`),
    );
    using loop = served(server);
    expect((await loop.run()).json.detail).toContain("too small a context");
  });

  test("refuses to start without the key's variable", async () => {
    using loop = served({ url: "http://127.0.0.1:1" }, { keyFrom: "LLM" });
    expect(await loop.run()).toMatchObject({ code: 2, stderr: expect.stringContaining("LLM, which is not set") });
  });

  test("a stop ends the command that it is running", async () => {
    using server = modelServer(playing(shell('sleep 60 & echo $! > "$BOX/pid"; touch "$BOX/working"; wait')));
    using loop = served(server);
    const { child, done } = loop.start(["run", "--json"]);
    await loop.reached("working");
    child.kill("SIGTERM");
    expect((await done).json.reason).toBe("stopped");
    await until(() => !isAlive(loop.read("../box/pid")));
  });

  test("--url needs no contract, finds the only model, and plans with a schema", async () => {
    const plan = { criteria: [{ id: "total", claim: "Totals multiply.", files: ["test/total.sh"] }] };
    using server = modelServer((request) => {
      if (request.response_format) return { text: JSON.stringify({ plan }) };
      if (request.isChecker) return request.results.length ? { text: PASSED } : { tool: "read", input: { path: "." } };
      if (!JSON.stringify(request.messages).includes("You are the planner")) return playing(EDIT)(request);
      return playing(shell(`cp "$BOX/total.sh" test/`))(request);
    });
    const { "test/total.sh": total, ...rest } = SHOP;
    const Makefile = ".PHONY: test\ntest:\n\tfor one in test/*.sh; do $$one || exit 1; done\n";
    using project = new Project({ ...rest, Makefile, "../box/total.sh": total });
    const run = await project.proofloop("run", "--goal", "Totals multiply.", "--url", server.url, "--json");
    expect([run.json.reason, ofType(run, "planned").length]).toEqual(["goal-met", 1]);
    expect(run.stderr).toContain(`builtin, with small at ${server.url}`);
    expect(project.read("loop-contract.md")).toContain("model: small");
  });

  test("--url works on a bare machine, with no git identity and no folder for temporary files", async () => {
    using server = modelServer(playing(EDIT));
    using project = new Project(SHOP, { env: { TMPDIR: "/no/such/folder" } });
    project.sh('rm "$HOME/.gitconfig"; git config user.useConfigOnly true');
    const flags = ["--goal", "Totals multiply.", "--check", "./test/total.sh", "--url", server.url];
    expect((await project.proofloop("run", ...flags)).code).toBe(0);
    expect(project.sh("git log -1 --format=%an proofloop/loop")).toBe("Proofloop");
  });

  test("a planner's commands do not see the maker's key", async () => {
    using server = modelServer(
      playing(shell("printenv LLM || echo key=unset"), { text: '{"blocked": "Which total?"}' }),
    );
    const agent = { agent: "builtin", url: server.url };
    const contract = { criteria: undefined, gates: ["./test/label.sh"], planner: agent, checker: agent };
    using loop = served(server, { keyFrom: "LLM" }, { contract, env: { LLM: KEY } });
    loop.write({ "loop-contract.md": loop.read("loop-contract.md").replace("criteria: undefined\n", "") });
    expect((await loop.run()).json.detail).toContain("Which total?");
    expect(server.requests[1].results[0]).toContain("key=unset");
  });

  test("--url saves nothing if the server has several models and none is named", async () => {
    using server = modelServer(playing(), { models: ["small", "large"] });
    using project = new Project(SHOP);
    const run = await project.proofloop("run", "--goal", "Totals multiply.", "--url", server.url);
    expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining("offers 2 models: small, large") });
    expect(project.exists("loop-contract.md")).toBe(false);
  });

  test("goes through a proxy", async () => {
    using proxy = modelServer(playing(shell(FIX)));
    using loop = served({ url: "http://model.invalid" }, {}, { env: { HTTP_PROXY: new URL(proxy.url).origin } });
    expect((await loop.run()).json.reason).toBe("goal-met");
    expect(proxy.requests[0].url).toBe("http://model.invalid/v1/chat/completions");
  });

  test.if(installed("openssl"))("trusts a company's authority once it is named, as doctor shows", async () => {
    using loop = new Loop();
    loop.sh(`cd "$BOX"; openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout ca.key -out ca.pem -subj /CN=ca
      openssl req -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out request -subj /CN=model
      echo subjectAltName=IP:127.0.0.1 > names; openssl x509 -req -in request -CA ca.pem -CAkey ca.key -set_serial 1 -extfile names -out cert.pem`);
    const tls = { key: loop.read("../box/key.pem"), cert: loop.read("../box/cert.pem") };
    using server = modelServer(({ model }) => (model === "small" ? shell("touch $BOX/ran") : { text: "pwd" }), { tls });
    loop.contract({
      maker: { agent: "builtin", url: server.url },
      checker: { agent: "builtin", url: server.url, model: "mute" },
    });
    expect((await loop.proofloop("doctor")).stdout).toContain("certificate that is not trusted");
    const { stdout } = await loop.start(["doctor"], { env: { SSL_CERT_FILE: `${loop.box}/ca.pem` } }).done;
    expect(stdout).toMatch(/model small answers at .*, and can call tools/);
    expect(stdout).toMatch(/model mute answers at .*, but did not call a tool/);
    expect(loop.exists("../box/ran")).toBe(false);
  });
});
