// Ways to run a target's binary from this machine. The scripts import this file, so it has types.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { hostName, type Target } from "../../scripts/release/targets.ts";
import { linkStandIn, MUSL_LOADER } from "./musl.ts";

export interface Machine {
  /** What stands before the binary in a command. */
  launcher: string[];
  env?: Record<string, string>;
  /** One of this machine's paths, as the binary names it. */
  path?(file: string): string;
  close?(): void;
}

const ARM_LIBRARIES = "/usr/aarch64-linux-gnu";
const BWRAP: string[] = ["bwrap", "--die-with-parent"];
const SPECIAL_FILES: string[] = ["--dev", "/dev", "--bind", "/proc", "/proc"];
const located = (program: string): string => Bun.which(program) ?? program;

/** A root with nothing but git, sh, the libraries that they and the binary load, and `folder`. */
function bareRoot(binary: string, folder: string): Machine {
  const programs = {
    "/bin/git": located("git"),
    "/bin/git-upload-pack": located("git-upload-pack"),
    "/bin/sh": "/bin/sh",
  };
  const loaded = execFileSync("ldd", [binary, ...Object.values(programs)], { encoding: "utf8" });
  const libraries = [...new Set(loaded.match(/\/\S+(?= \(0x)/g))].map((file) => [file, file]);
  const files = [...Object.entries(programs), ...libraries].flatMap(([to = "", from = ""]) => ["--ro-bind", from, to]);
  const launcher = [...BWRAP, ...files, ...SPECIAL_FILES, "--bind", folder, folder, "--setenv", "PATH", "/bin"];
  return { launcher };
}

/** The binary starts itself, so the kernel must know the emulator. It is told in a namespace, not for the machine. */
function qemu(): Machine {
  const elfForArm = String.raw`\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00`;
  const mask = String.raw`${"\\xff".repeat(7)}\x00${"\\xff".repeat(8)}\xfe\xff\xff\xff`;
  const rule = `:arm64:M::${elfForArm}:${mask}:${located("qemu-aarch64")}:`;
  const table = "/proc/sys/fs/binfmt_misc";
  const script = `mount -t binfmt_misc none ${table} && printf %s "$0" >${table}/register && exec "$@"`;
  return {
    launcher: ["unshare", "--map-root-user", "--mount", "sh", "-c", script, rule],
    env: { QEMU_LD_PREFIX: ARM_LIBRARIES },
  };
}

/** Wine in the root that scripts/release/wine-root.sh makes, with a prefix and a server of its own in `folder`. */
function wine(root: string, folder: string): Machine {
  // The server's socket lies there.
  const temporary = path.join(folder, "tmp");
  const mounts = ["--bind", root, "/", ...SPECIAL_FILES, "--bind", temporary, "/tmp", "--bind", folder, folder];
  // Debian's Wine aborts when TMPDIR is set.
  const inRoot = [...mounts, "--unsetenv", "TMPDIR"];
  const env = {
    LC_ALL: "C.UTF-8",
    WINEPREFIX: path.join(folder, "prefix"),
    WINEDEBUG: "-all",
    WINEDLLOVERRIDES: "mscoree=;mshtml=;winedbg.exe=",
  };
  const run = (...args: string[]): unknown => spawnSync("bwrap", [...inRoot, ...args], { env, stdio: "ignore" });
  for (const needed of [temporary, env.WINEPREFIX]) fs.mkdirSync(needed);
  // Wine's services would otherwise start with a test's process, and hold its pipes.
  run("/usr/lib/wine/wineserver64", "--persistent=600");
  run("/usr/lib/wine/wine64", "wineboot", "--init");
  return {
    launcher: [...BWRAP, ...inRoot, "/usr/lib/wine/wine64"],
    env: { ...env, WINEPATH: String.raw`Z:\opt\git\mingw64\bin` },
    path: (file) => path.win32.join("Z:", file),
    close: () => void run("/usr/lib/wine/wineserver64", "--kill"),
  };
}

/** Why `target` cannot be run here, if it cannot. */
export function hindranceTo(target: Target): string | undefined {
  if (target === hostName()) return undefined;
  if (hostName() === "linux-x64" && target === "windows-x64") {
    const advice = "it needs bubblewrap, and WINE_ROOT set to a folder made by scripts/release/wine-root.sh";
    return process.env.WINE_ROOT && Bun.which("bwrap") ? undefined : advice;
  }
  if (hostName() === "linux-x64" && target === "linux-arm64") {
    const [program = "", ...args] = qemu().launcher;
    const works = Bun.which("qemu-aarch64") && spawnSync(program, [...args, "true"]).status === 0;
    return works && fs.existsSync(ARM_LIBRARIES) ? undefined : "it needs qemu-user, libc6-arm64-cross and Linux 6.7";
  }
  if (hostName() === "linux-x64" && target === "linux-x64-musl") {
    return fs.existsSync(MUSL_LOADER) && Bun.which("g++") ? undefined : "it needs musl and g++";
  }
  return "it needs a machine of its kind";
}

/** Everything that the binary reads and writes lies in `folder`. */
export function machineFor(target: Target, binary: string, folder: string): Machine {
  if (target === hostName()) return Bun.which("bwrap") ? bareRoot(binary, folder) : { launcher: [] };
  if (target === "windows-x64") return wine(process.env.WINE_ROOT ?? "", folder);
  if (target === "linux-arm64") return qemu();
  linkStandIn(binary, folder);
  return { launcher: [], env: { LD_LIBRARY_PATH: folder } };
}
