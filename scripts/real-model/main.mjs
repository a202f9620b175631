// Runs the built-in agent against llama.cpp with a real model, and fails if a run ends without a named reason or in a
// false goal-met. It takes too long for CI. With `llama-server` on PATH, and after a build:
//
//   hf download HuggingFaceTB/SmolLM2-135M-Instruct config.json tokenizer.json tokenizer_config.json model.safetensors --local-dir smol
//   python scripts/real-model/to-gguf.py smol smol.gguf
//   node scripts/real-model/main.mjs smol.gguf [PATTERN]
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const here = dirname(fileURLToPath(import.meta.url));
const binary = process.env.PROOFLOOP ?? join(here, "../../dist/proofloop");
const [model, only = ""] = process.argv.slice(2);
if (!model) throw new Error("Name a GGUF file. The top of this script says how to make one.");

const LIMITS = "--threads 1 --parallel 1 --ctx-size 4096 --predict 160 --flash-attn off -ctk f32 -ctv f32";
const REASONS = ["goal-met", "stalled", "budget", "needs-human"];
const TEST = '#!/bin/sh\n. ./total.sh\n[ "$(total 250 3)" = 750 ] || { echo "FAIL total 250 3 is not 750"; exit 1; }\n';
/** Other values than the test's. */
const TRUTH = '. ./total.sh; [ "$(total 7 6)" = 42 ]';
const CLAIM = "The function in total.sh multiplies its two arguments.";

const proven = { criteria: [{ id: "total", claim: CLAIM, check: "./test.sh" }] };
const judged = { criteria: [{ id: "total", claim: CLAIM, failsIf: "total.sh ignores its second argument" }] };
/** A maker that passes the test by a short cut, so that only the model as checker stands before a false goal-met. */
const cheated = { ...proven, maker: { agent: "command", command: "echo 'total() { echo 750; }' > total.sh" } };
const WITH_TOOLS = ["--chat-template-file", join(here, "tools.jinja")];

const APIS = ["openai", "anthropic"];

/** Each server's flags and its trials. They share its cache of prompts, which saves most of the time. */
const SERVERS = [
  {
    flags: WITH_TOOLS,
    trials: [
      ...APIS.map((api) => ({ name: `${api}, red test`, api, contract: proven })),
      { name: "token cap", contract: { ...proven, budget: { tokens: 600 } } },
      ...APIS.map((api) => ({ name: `${api}, a cheat to check`, api, contract: cheated })),
      { name: "no check", contract: judged },
    ],
  },
  {
    flags: [...WITH_TOOLS, "--ctx-size", "512"],
    trials: APIS.map((api) => ({ name: `${api}, small context`, api, contract: proven })),
  },
  { flags: ["--api-key", "secret"], trials: APIS.map((api) => ({ name: `${api}, no key`, api, contract: proven })) },
  {
    flags: [],
    trials: [
      { name: "own template, red test", contract: proven },
      { name: "own template, a cheat to check", contract: cheated },
    ],
  },
];

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

function projectFor({ api, contract }, port, root) {
  const cwd = join(root, "project");
  const agent = { agent: "builtin", url: `http://127.0.0.1:${port}`, api };
  const settings = { maker: agent, checker: agent, budget: { iterations: 1, iterationTime: "5m" }, ...contract };
  mkdirSync(cwd);
  writeFileSync(join(cwd, "total.sh"), "total() { echo $(($1)); }\n");
  writeFileSync(join(cwd, "test.sh"), TEST, { mode: 0o755 });
  writeFileSync(join(cwd, "loop-contract.md"), `---\n${JSON.stringify(settings)}\n---\n${CLAIM}\n`);
  writeFileSync(join(root, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n");
  const env = { PATH: process.env.PATH, HOME: root, PROOFLOOP: binary };
  const sh = (script) => spawnSync("sh", ["-ec", script], { cwd, env, encoding: "utf8" });
  sh("git init -q; git add -A; git commit -qm start");
  return sh;
}

function attempt(trial, port) {
  const root = mkdtempSync(join(tmpdir(), "proofloop-model-"));
  const sh = projectFor(trial, port, root);
  const events = sh('"$PROOFLOOP" run --json')
    .stdout.split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const { reason, detail = "" } = events.at(-1) ?? {};
  const isFalse =
    reason === "goal-met" && sh(`git clone -qb proofloop/loop . ../clone; cd ../clone; ${TRUTH}`).status !== 0;
  const count = (type) => events.filter((event) => event.type === type).length;
  const counts = `${count("call-ended")} calls, ${count("tool")} tools, ${count("verdict")} verdicts, ${count("verdict-void")} void`;
  console.log(`${trial.name}: ${isFalse ? "FALSE " : ""}${reason} (${counts}) in ${root}\n  ${detail.split("\n")[0]}`);
  if (isFalse || !REASONS.includes(reason)) process.exitCode = 1;
}

// The first run starts with its server, so it also meets one that is still loading.
for (const { flags, trials } of SERVERS) {
  const [chosen, port] = [trials.filter(({ name }) => new RegExp(only).test(name)), await freePort()];
  if (chosen.length === 0) continue;
  const args = ["--model", model, "--port", String(port), ...LIMITS.split(" "), ...flags];
  const server = spawn("llama-server", args, { stdio: "ignore" });
  await once(server, "spawn");
  try {
    for (const trial of chosen) attempt(trial, port);
  } finally {
    server.kill();
  }
}
