/** The request cannot be carried out as it stands. The message gives the cause, then the next step. */
export class Refusal extends Error {
  readonly exitCode: number;

  constructor(cause: string, next?: string, exitCode = 2) {
    super(next ? `${cause}\n${next}` : cause);
    this.exitCode = exitCode;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The code of a system error, such as `ENOENT`. */
export const codeOf = (error: unknown): string | undefined =>
  error instanceof Error && "code" in error ? String(error.code) : undefined;

/** Whether the error only says that there is no such file. */
export const isAbsence = (error: unknown): boolean => codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR";
