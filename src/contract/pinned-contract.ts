import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";

/** The contract's file as it was when the run read it. git cannot guard it, since it may be untracked or ignored. */
export class PinnedContract {
  private readonly file: string;
  private readonly bytes: Buffer;

  constructor(file: string) {
    this.file = file;
    this.bytes = readFileSync(file);
  }

  isIntact(): boolean {
    return existsSync(this.file) && statSync(this.file).isFile() && this.bytes.equals(readFileSync(this.file));
  }

  putBack(): void {
    if (existsSync(this.file) && !statSync(this.file).isFile()) rmSync(this.file, { recursive: true });
    writeFileSync(this.file, this.bytes);
  }
}
