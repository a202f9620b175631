import { readFileSync, realpathSync, rmSync, statSync } from "node:fs";
import { Refusal } from "../system/errors.ts";
import { isFile } from "../system/files.ts";
import type { Permissions } from "../system/permissions.ts";
import { permissionsOf, writeWithPermissions } from "../system/permissions.ts";
import { readContract } from "./load.ts";
import type { Contract } from "./schema.ts";

/** The contract's file as the run last saw it. git cannot guard it, since it may be untracked or ignored. */
export class ContractFile {
  private readonly file: string;
  private bytes: Buffer | undefined;
  private permissions: Permissions | undefined;
  /** Where the file is, if `file` is a link. */
  private target: string | undefined;
  /** What the file said when the run last took it up. Undefined for a contract that has no file. */
  known: Contract | undefined;

  constructor(file: string) {
    this.file = file;
    this.take();
    this.known = this.parse();
  }

  hasChanged(): boolean {
    const now = this.read();
    return now && this.bytes ? !now.equals(this.bytes) : now !== this.bytes;
  }

  /** Undefined while the file is missing or broken, as it may be halfway through an edit. */
  parse(): Contract | undefined {
    try {
      return isFile(this.file) ? readContract(this.file) : undefined;
    } catch (error) {
      if (error instanceof Refusal) return undefined;
      throw error;
    }
  }

  /** Takes the file as it is now for the one to put back. */
  take(): void {
    this.bytes = this.read();
    this.permissions = this.bytes && permissionsOf(statSync(this.file));
    this.target = this.bytes && realpathSync(this.file);
  }

  putBack(): void {
    const { file, bytes, permissions, target } = this;
    if (!bytes || !permissions) rmSync(file, { recursive: true, force: true });
    else writeWithPermissions(isFile(file) && realpathSync(file) === target ? target : file, bytes, permissions);
  }

  private read(): Buffer | undefined {
    return isFile(this.file) ? readFileSync(this.file) : undefined;
  }
}
