import { dirname } from "node:path";
import type { AgentAdapter, AgentRequest, Launch } from "proofloop/sdk";
import type { AgentSettings } from "../contract/agent.ts";
import type { Contract } from "../contract/schema.ts";
import { checkedLaunch } from "../host/adapter-output.ts";
import { argvOf } from "../system/command.ts";
import { messageOf, Refusal } from "../system/errors.ts";
import { which } from "../system/processes/which.ts";
import { type Env, selfCommand } from "../system/runtime.ts";
import { availableFor, neededFolders } from "../workspace/sandbox/confinement.ts";
import { endpointOf, keyVariables, withoutKeys } from "./endpoint.ts";

/** An adapter, with what the contract says about it. */
export interface Agent {
  adapter: AgentAdapter;
  settings: AgentSettings;
}

type Request = Pick<
  AgentRequest,
  "role" | "mayRun" | "checkout" | "prompt" | "directory" | "remainingUsd" | "remainingTokens" | "replySchema" | "probe"
> & {
  scratch?: string;
};

/** A relative program is the one beside the contract, even where the folder that it runs in lacks it. */
export function fromProject([program = "", ...args]: string[], contract: Contract): string[] {
  const found = program.startsWith(".") ? which(program, dirname(contract.file)) : undefined;
  return [found ?? program, ...args];
}

/** How to start the contract's maker or checker. */
export async function launchOf(
  adapter: AgentAdapter,
  contract: Contract,
  call: Request,
  settings: AgentSettings = contract[call.role],
): Promise<Omit<Launch, "env"> & { env: Env; request: AgentRequest }> {
  const { model, command, args = [], env } = settings;
  const request: AgentRequest = {
    scratch: "<scratch>",
    ...call,
    model,
    command: command === undefined ? undefined : fromProject(await argvOf(command), contract),
    args,
    env: { ...process.env, ...env },
    main: [...selfCommand(), "plugin-host", adapter.name],
    forbid: ["git push", ...contract.workspace.forbid],
    sandbox: availableFor(contract)?.name,
    writable: neededFolders(contract, { ...env }),
  };
  try {
    request.endpoint = endpointOf(adapter, settings, request.env);
    const hidden = request.endpoint && withoutKeys(keyVariables(contract), request.env);
    const launch = checkedLaunch(await adapter.launch(request));
    return { ...launch, command: [...launch.command, ...args], env: { ...env, ...hidden, ...launch.env }, request };
  } catch (error) {
    throw new Refusal(`The ${call.role} (${adapter.name}) cannot be started: ${messageOf(error)}.`);
  }
}
