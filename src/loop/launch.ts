import { dirname } from "node:path";
import type { AgentAdapter, AgentRequest, Launch } from "proofloop/sdk";
import type { Contract } from "../contract/schema.ts";
import { argvOf } from "../system/command.ts";
import { messageOf, Refusal } from "../system/errors.ts";
import { which } from "../system/which.ts";

type Request = Pick<AgentRequest, "role" | "prompt" | "directory" | "remainingUsd">;

/** A relative program is the one beside the contract, even where the workspace is a worktree that lacks it. */
export function fromProject([program = "", ...args]: string[], contract: Contract): string[] {
  const found = program.startsWith(".") ? which(program, dirname(contract.file)) : undefined;
  return [found ?? program, ...args];
}

/** How to start the contract's maker or checker. */
export async function launchOf(adapter: AgentAdapter, contract: Contract, request: Request): Promise<Launch> {
  const { model, command } = contract[request.role];
  const program = command === undefined ? undefined : fromProject(await argvOf(command), contract);
  try {
    return adapter.launch({ ...request, model, command: program, forbid: ["git push", ...contract.workspace.forbid] });
  } catch (error) {
    throw new Refusal(`The ${request.role} (${adapter.name}) cannot be started: ${messageOf(error)}.`);
  }
}
