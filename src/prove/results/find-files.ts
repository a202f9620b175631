/** The absolute paths that a runner's globs match below `cwd`. A glob that starts with `!` leaves paths out. */
export async function findFiles(cwd: string, globs: string[]): Promise<string[]> {
  const { glob } = await import("tinyglobby");
  const found = await glob(globs, {
    cwd,
    ignore: ["**/node_modules/**"],
    absolute: true,
    deep: 10,
    followSymbolicLinks: false,
  });
  return found.sort();
}
