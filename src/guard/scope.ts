import { basename } from "node:path";
import type { Contract } from "../contract/schema.ts";
import type { Violation } from "../ledger/events.ts";
import { matcher } from "../system/globs.ts";

/** What is wrong with changing `paths`, by the contract's own lists. */
export function scopeViolations(paths: string[], contract: Contract, prefix: string): Violation[] {
  const { protect, allow } = contract.workspace;
  const [isProtected, isAllowed] = [matcher(protect, prefix), matcher(allow ?? [], prefix)];
  return paths.flatMap((path): Violation | [] => {
    if (path === prefix + basename(contract.file)) return { rule: "contract-edited", paths: [path] };
    if (isProtected(path)) return { rule: "protected", paths: [path] };
    return allow && !isAllowed(path) ? { rule: "not-allowed", paths: [path], allow } : [];
  });
}
