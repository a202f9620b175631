// Which files judge the work, by the conventions of the common languages. Pure.
import { posix } from "node:path";
import { holdsInlineTests } from "./inline-tests.ts";
import { isManifest } from "./manifests.ts";

export type JudgeKind =
  /** Code that tests, or helps to. */
  | "test"
  /** Data that tests read: inputs, snapshots, expected output. */
  | "fixture"
  /** Says how a check runs. */
  | "config"
  /** Says that among other things. */
  | "manifest"
  /** Source that may hold tests. */
  | "inline";

const anyOf = (patterns: string, flags = ""): RegExp =>
  new RegExp(`^(?:${patterns.trim().split(/\s+/).join("|")})$`, flags);

const TEST_FOLDER = anyOf(
  String.raw`tests? specs? __\w*(?:test|mock|fixture|snapshot)s?__ .*[-_.]tests? e2e cypress t test[-_]?(?:data|utils?|helpers?|support)
  (?:integration|unit|android)tests? testsuite fixtures? snapshots goldens? expected step_definitions`,
  "i",
);
const TEST_NAME = anyOf(String.raw`tests?(?:[-_.].*)? .*[-_.](?:tests?|spec|cy|unittest)\.\w+ .*\.test-d\.ts
  \w*(?:Tests?|IT)\.(?:java|kt|scala|groovy|cs|fs|php|swift) .*\.(?:bats|feature|t)`);
const FIXTURE_NAME = anyOf(
  String.raw`.*\.(?:snap|snapshot|ambr|golden|expected) (?:expected|golden)(?:[-_.].*)? .*[-_.](?:expected|golden|approved|verified)\.\w+`,
);
const CONFIG_NAME =
  anyOf(String.raw`\.npmrc \.yarnrc.* pnpm-workspace\.yaml bunfig\.toml deno\.jsonc? \.env\.test.* node\.config\.json
  (?:jest|vitest|vite|ava|playwright|cypress|karma|eslint|prettier|stylelint|nyc|c8)\.(?:config|conf|setup|workspace)\..* setupTests\..*
  \.(?:mocha|tap|nyc|c8|eslint|prettier|stylelint|coverage|pylint|shellcheck|oxlint)rc.* \.(?:eslint|prettier|stylelint)ignore mocha\.opts jasmine\.json
  biome\.jsonc? [jt]sconfig.*\.json conftest\.py \.?pytest\.(?:ini|toml) tox\.ini setup\.cfg noxfile\.py \.?mypy\.ini \.?ruff\.toml \.flake8
  pyrightconfig\.json (?:site|user)customize\.py (?:pytest|unittest|doctest)\.py \.?clippy\.toml \.?rustfmt\.toml nextest\.toml \.golangci\..*
  \.rspec \.rubocop\.yml Rakefile phpunit\.xml.* phpstan\.neon.* .*\.runsettings junit-platform\.properties maven\.config
  (?:GNUm|M|m)akefile \.?[Jj]ustfile [Tt]askfile\..*`);
const CONFIG_PATH = /(?:^|\/)(?:\.cargo\/config(?:\.toml)?|(?:pytest|unittest)\/__(?:init|main)__\.py|__mocks__\/.*)$/;
const CODE =
  /\.(?:[cm]?[jt]sx?|py|rs|go|rb|php|java|kts?|scala|groovy|[cf]s|swift|c|cc|cpp|h|hpp|exs?|erl|hs|ml|lua|pl|t|r|jl|dart|zig|clj|sh|bash|bats|ps1|feature)$/i;

export const isCode = (path: string): boolean => CODE.test(path);

/** What part the file at `path`, from the project's folder, plays in judging. Undefined for plain source. */
export function kindOf(path: string): JudgeKind | undefined {
  const name = posix.basename(path);
  if (isManifest(name)) return "manifest";
  if (CONFIG_NAME.test(name) || CONFIG_PATH.test(path)) return "config";
  const inTestFolder = path
    .split("/")
    .slice(0, -1)
    .some((folder) => TEST_FOLDER.test(folder));
  if (inTestFolder || (TEST_NAME.test(name) && (isCode(name) || !name.includes("."))))
    return isCode(name) ? "test" : "fixture";
  if (FIXTURE_NAME.test(name)) return "fixture";
  return holdsInlineTests(name) ? "inline" : undefined;
}
