/** Something that keeps the project from running on this machine. */
export interface Shortfall {
  id: "submodules" | "dependencies" | "virtualenv" | "env-keys" | "runtime" | "git-identity";
  evidence: string;
  /** The command that mends it. */
  fix: string;
}
