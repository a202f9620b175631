import * as nodeModule from "node:module";
import { pathToFileURL } from "node:url";
import { messageOf } from "./errors.ts";

/** A module of this program that outside code may import by `name`, with no node_modules near it. */
export interface Offered {
  name: string;
  exports: object;
  /** Its source file, for a runtime that runs the source. */
  url(): string;
}

function offer({ name, exports, url }: Offered): void {
  if (typeof Bun !== "undefined") {
    Bun.plugin({
      name,
      setup: (build) => void build.module(name, () => ({ exports: { ...exports }, loader: "object" })),
    });
    return;
  }
  nodeModule.registerHooks({
    resolve: (specifier, context, next) =>
      specifier === name ? { url: url(), shortCircuit: true } : next(specifier, context),
    // Deno consults `resolve` only where there is a `load` too.
    load: (target, context, next) => next(target, context),
  });
}

/** Bun keeps the place of a syntax error beside its message, and several of them in a list. */
function loadProblem(error: unknown): string {
  if (error instanceof AggregateError) return loadProblem(error.errors[0]);
  const { message, position } = Object(error) as { message?: string; position?: { file: string; line: number } };
  return position?.file && position.line > 0 ? `${position.file}:${position.line}: ${message}` : messageOf(error);
}

/** Runs a TypeScript or JavaScript file in this process, and returns its exports. */
export async function importFile(file: string, offered?: Offered): Promise<Record<string, unknown>> {
  if (offered) offer(offered);
  try {
    return await import(pathToFileURL(file).href);
  } catch (error) {
    throw new Error(loadProblem(error));
  }
}
