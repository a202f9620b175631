// Debian has musl, but no libstdc++ for it. This links what a binary needs of GCC's own into a library that musl loads.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

export const MUSL_LOADER = "/lib/ld-musl-x86_64.so.1";

const FROM_GLIBC = `
char __libc_single_threaded = 0;
int _dl_find_object(void *address, void *result) { return -1; }
int __cxa_thread_atexit_impl(void (*destroy)(void *), void *object, void *library) { return 0; }
`;

/** Writes `libstdc++.so.6` for `binary` into `folder`. It cannot unwind, and it destroys no thread's variables. */
export function linkStandIn(binary: string, folder: string): void {
  const needed = execFileSync("nm", ["--dynamic", "--undefined-only", binary], { encoding: "utf8" });
  const symbols = needed.match(/(?<= U )(?:_Z|__cxa_(?!atexit)|__once_proxy)\w*/g) ?? [];
  fs.writeFileSync(path.join(folder, "exports"), `{ global: ${symbols.join("; ")}; local: *; };`);
  fs.writeFileSync(path.join(folder, "glibc.c"), FROM_GLIBC);
  const flags = ["-shared", "-fPIC", "-nodefaultlibs", "-Wl,--gc-sections,--version-script=exports"];
  const inputs = ["glibc.c", ...symbols.map((symbol) => `-u${symbol}`), "-l:libstdc++.a", "-lgcc_eh", "-lgcc"];
  execFileSync("gcc", [...flags, "-o", "libstdc++.so.6", ...inputs], { cwd: folder });
}
