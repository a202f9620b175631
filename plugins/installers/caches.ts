// Where tools keep what they download and build.

import { homedir } from "node:os";
import { join, resolve } from "node:path";

interface Cache {
  path: string;
  /** Where one of these is installed, the folder is made beforehand if the sandbox would not let the tool make it. */
  programs: string[];
}

/** The folder in the home folder, the variable that moves it, and its programs. */
const CACHES: [folder: string, variable: string, ...programs: string[]][] = [
  [".cache", "XDG_CACHE_HOME", "sh"],
  ["Library/Caches", ""],
  [".npm", "npm_config_cache", "npm"],
  [".local/share/pnpm", "PNPM_HOME", "pnpm"],
  [".local/state/pnpm", "", "pnpm"],
  ["Library/pnpm", ""],
  [".yarn/berry", "YARN_GLOBAL_FOLDER", "yarn"],
  [".bun/install/cache", "BUN_INSTALL_CACHE_DIR"],
  [".cache/deno", "DENO_DIR"],
  [".cache/pip", "PIP_CACHE_DIR"],
  [".cache/uv", "UV_CACHE_DIR"],
  [".cache/go-build", "GOCACHE"],
  ["go/pkg/mod", "GOMODCACHE"],
  [".m2/repository", "", "mvn"],
  [".m2/wrapper", ""],
  [".gradle", "GRADLE_USER_HOME", "gradle"],
  [".ivy2", ""],
  [".sbt/boot", ""],
  [".nuget/packages", "NUGET_PACKAGES", "dotnet"],
  [".composer/cache", "COMPOSER_CACHE_DIR"],
  [".bundle/cache", ""],
  [".pub-cache", "PUB_CACHE", "dart"],
  [".ccache", "CCACHE_DIR"],
];

export function cachesOf(env: Record<string, string | undefined>): Cache[] {
  const home = env.HOME || homedir();
  const [cargo, go] = [env.CARGO_HOME || join(home, ".cargo"), env.GOPATH?.split(":")[0] || join(home, "go")];
  return [
    ...CACHES.map(([folder, variable, ...programs]) => ({ path: resolve(home, env[variable] || folder), programs })),
    // Beside these lie the programs that the user has installed.
    ...["registry", "git"].map((name) => ({ path: join(cargo, name), programs: ["cargo"] })),
    ...[".package-cache", ".package-cache-mutate", ".global-cache"].map((name) => ({
      path: join(cargo, name),
      programs: [],
    })),
    { path: join(go, "pkg"), programs: ["go"] },
  ];
}
