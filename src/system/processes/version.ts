import { type Job, type Stream, supervise } from "./supervise.ts";

/** The first match of `pattern` in what `program --version` prints. Standard error comes second, since it has the warnings. */
export async function versionOf(
  program: string,
  pattern: RegExp,
  limits: Pick<Job, "cwd" | "timeoutMs">,
): Promise<string | undefined> {
  const found: Partial<Record<Stream, string>> = {};
  const { code } = await supervise({
    ...limits,
    command: [program, "--version"],
    onLine(line, stream) {
      found[stream] ??= line.match(pattern)?.[0];
    },
  });
  return code === 0 ? (found.stdout ?? found.stderr) : undefined;
}
