import { homedir } from "node:os";
import { dirname, sep } from "node:path";
import { Refusal } from "../system/errors.ts";
import { digest } from "../system/hash.ts";
import type { Env } from "../system/runtime.ts";
import { didYouMean } from "../system/suggest.ts";
import type { Server } from "./inventory.ts";

const VARIABLE = /\$\{([^{}]{1,500})\}|\{(env:\w{1,200})\}|^\$(\w+)$/g;

function expanded(server: Server, project: string, env: Env): Server {
  const known: Env = {
    ...env,
    workspaceFolder: project,
    userHome: homedir(),
    extensionPath: dirname(server.file),
    "/": sep,
  };
  const expand = (text: string): string =>
    text.replace(VARIABLE, (whole, braced?: string, prefixed?: string, bare?: string) => {
      if (bare && server.agent !== "gemini") return whole;
      const [name = "", fallback] = (braced ?? prefixed ?? bare ?? "").replace(/^env:/, "").split(":-");
      const value = known[name] ?? fallback;
      if (value !== undefined) return value;
      throw new Refusal(
        `"${server.name}" needs a value for ${name}.`,
        "Set it as an environment variable, and probe again.",
      );
    });
  const each = (table: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(table).map(([name, value]) => [name, expand(value)]));
  const { target, cwd, headers } = server;
  return {
    ...server,
    target: target.map(expand),
    cwd: cwd && expand(cwd),
    env: each(server.env),
    headers: each(headers),
  };
}

/** The server called `name`, with its variables filled in. A project's entry never silently stands in for the user's. */
export function chooseServer(servers: Server[], name: string, project: string, env: Env): Server {
  const matches = servers.filter((server) => server.name === name);
  const [first] = matches;
  if (!first) {
    const names = servers.map((server) => server.name);
    throw new Refusal(`No server is called "${name}". ${didYouMean(name, names)}`, "See `proofloop tools`.");
  }
  if (new Set(matches.map(({ target, env, headers, cwd }) => digest([target, env, headers, cwd]))).size > 1) {
    const choices = matches.map(({ agent, scope }) => `  --agent ${agent} --scope ${scope}`);
    throw new Refusal(`Different servers are called "${name}". Add one of:`, choices.join("\n"));
  }
  return expanded(first, project, env);
}
