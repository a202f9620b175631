import { basename, posix } from "node:path";
import picomatch from "picomatch";
import type { Contract } from "../contract/schema.ts";

/** Matches paths from the top of the repository against a contract's globs. A folder's name covers its content. */
export function matcher(globs: string[], prefix: string): (path: string) => boolean {
  const names = globs.map((glob) => glob.replace(/^\.?\//, "").replace(/\/$/, "")).filter(Boolean);
  const matches = picomatch(
    names.flatMap((name) => [name, `${name}/**`]),
    { dot: true },
  );
  return (path) => matches(posix.relative(`/${prefix}`, `/${path}`));
}

export const CONTRACT_EDITED = "The contract was changed. Only people may change it.";

/** What is wrong with changing `paths`, by the contract's own lists. */
export function scopeViolations(paths: string[], contract: Contract, prefix: string): string[] {
  const { protect, allow } = contract.workspace;
  const [isProtected, isAllowed] = [matcher(protect, prefix), allow && matcher(allow, prefix)];
  return paths.flatMap((path) => {
    if (path === prefix + basename(contract.file)) return [CONTRACT_EDITED];
    if (isProtected(path)) return [`${path} was changed, and the contract protects it.`];
    return isAllowed && !isAllowed(path)
      ? [`${path} was changed, and the contract allows only ${allow?.join(", ")}.`]
      : [];
  });
}
