// What a command is for, as far as its name and arguments tell.
import { basename } from "node:path";

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

/** Tools that test, lint or type-check, so that their status is what a check rests on. */
const TESTERS = words(`tsc tsgo vue-tsc svelte-check tsd attw publint eslint eslint_d oxlint xo standard jshint tslint
  stylelint htmlhint knip jest vitest mocha _mocha ava tap tape uvu jasmine karma qunit borp testcafe wdio
  pytest py.test unittest doctest nose2 nosetests walk tox nox behave mypy pyright basedpyright pyre pytype flake8
  pylint pyflakes pycodestyle pydocstyle bandit shellcheck bats shellspec shunit2 fishtape hadolint yamllint actionlint
  markdownlint markdownlint-cli2 vale codespell cspell typos lychee ansible-lint tflint kubeconform golangci-lint
  staticcheck gotestsum ginkgo govulncheck rspec rubocop standardrb cucumber brakeman phpunit pest paratest behat
  phpstan psalm phpcs ctest clang-tidy cppcheck swiftlint ktlint detekt luacheck busted prove sphinx-build`);

/** Testers only with one of these among their first operands. */
const SUBCOMMANDS: [Set<string>, RegExp][] = [
  [
    words(`cargo cross go dotnet swift zig deno bun mix dart flutter bazel bazelisk stack cabal dune sbt lein meson
      ninja xcodebuild rake rails composer hatch pdm ruff ty biome playwright ng nx turbo lerna vite next astro helm
      terraform tofu buf mkdocs forge opa conftest molecule react-scripts gleam crystal nimble rebar3 manage.py
      artisan gulp grunt mise`),
    /^(?:test|t|spec|check|lint|vet|clippy|nextest|build|verify|validate|analyze|typecheck|unittest|ci|credo)(?::|$)/,
  ],
  [
    words("mvn mvnw gradle gradlew ant"),
    /(?:^|:)(?:\w*[tT]est|\w*[cC]heck|verify|build|package|install|compile|lint)$/,
  ],
  [words("cypress pre-commit"), /^run$/],
];

const FORMATTERS = words("prettier black isort ruff cargo deno dprint rustfmt terraform mix dotnet clang-format");
const INTERPRETERS = /^(?:node|nodejs|tsx|ts-node|bun|deno|(?:python|pypy)[\d.]*|py|ruby|perl|php|lua|Rscript|fish)$/;

/** They do chores, and are taken to succeed. */
const CHORES =
  words(`: true echo printf pwd cat tee head tail sed awk gawk cut tr sort uniq wc nl tac rev column fold fmt
  paste less more rm rmdir mkdir cp mv ln touch chmod chown mktemp dirname basename realpath readlink date sleep seq yes
  uname hostname whoami id nproc getconf sysctl printenv env tput clear tar gzip gunzip zip unzip du df find sync ts dd
  umask ulimit alias unalias disown jobs times rimraf del-cli mkdirp shx install logger notify-send say ps base64 od`);

/** They answer a question or tend the surroundings. Either status may be the usual one. */
const QUERIES = words(`git docker docker-compose podman kubectl curl wget nc ping ls stat kill pkill killall pgrep lsof
  fuser jq yq expr pip pip3 apt apt-get brew gem npm pnpm yarn corepack rustup open xdg-open systemctl codecov coveralls`);
/** The uses of those that may be a check. */
const MAY_CHECK =
  /^(?:(?:docker|docker-compose|podman|kubectl) .*\b(?:run|exec|build)\b|curl .*(?:--fail|-[sSL]*f)|jq -e|\w+ audit)/;
const ASSERTIONS = words("grep egrep fgrep rg diff cmp");

const CHECKS_NOTHING =
  /^(?:--version|-version|--help|-h|--init|--showConfig|--show-config|--print-config|--listTests|--list|-list|--collect-only|--co|--clearCache|--clean|--watch|--watchAll|--install-types|--fix|--write|--autocorrect)$/;
const NEVER_FAILS =
  /^(?:--exit-zero|--fail-never|--issues-exit-code[= ]0|--exit-code[= ]0|--soft-fail|--no-fail-on-issues|--pass-on-failing-test-suite|-D(?:maven\.test\.failure\.ignore|testFailureIgnore)(?:=true)?)(?: |$)/;

const TEST_NAME =
  /(?:^|[^a-z])(?:tests?|specs?|e2e)(?:[^a-z]|$)|^(?:run[-_]?)?(?:tests|checks?|lint|verify|typecheck|validate|ci)(?:[:.]|$)/i;
const CHORE_NAME =
  /clean|set-?up|tear-?down|prepare|seed|serve|fixture|report|start|stop|install|update|fix|gen|helper|data|db|env|mock|watch|list|upload/i;

/** Whether a script, file or task is named as a test is. */
export function isTestName(name: string): boolean {
  const [own = "", folder = ""] = name.split("/").reverse();
  return (TEST_NAME.test(own) || /^(?:tests?|spec)$/.test(folder)) && !CHORE_NAME.test(own);
}

export const programName = (path: string): string => basename(path).replace(/\.(?:exe|cmd|bat)$|(?<=.)@[\w.^~-]+$/, "");

export const isChore = (name: string): boolean => CHORES.has(name);

export interface Purpose {
  kind: "tester" | "unit" | "program" | "assertion" | "query" | "chore";
  tool: string;
}

function checks(tool: string, args: readonly string[]): boolean {
  if (TESTERS.has(tool) || (tool === "node" && args.includes("--test"))) return true;
  if (FORMATTERS.has(tool) && args.some((arg) => /^--?(?:check|verify-no-changes)/.test(arg))) return true;
  const operands = args.filter((arg) => !/^[-+]/.test(arg)).slice(0, 3);
  return SUBCOMMANDS.some(([tools, pattern]) => tools.has(tool) && operands.some((operand) => pattern.test(operand)));
}

export function purposeOf([program = "", ...args]: readonly string[]): Purpose {
  const tool = programName(program);
  const module = INTERPRETERS.test(tool) && !tool.startsWith("node") ? args.indexOf("-m") : -1;
  if (module >= 0) return purposeOf(args.slice(module + 1));
  if (checks(tool, args)) {
    const asks =
      args.some((arg) => CHECKS_NOTHING.test(arg)) || (args.length === 1 && /^(?:-V|version)$/.test(args[0] ?? ""));
    return { kind: asks || (tool === "tsc" && args.some((arg) => /^-[vw]$/.test(arg))) ? "program" : "tester", tool };
  }
  const inProject = program.includes("/") && !/^\/(?:usr\/)?bin\//.test(program);
  if (!inProject && CHORES.has(tool)) return { kind: "chore", tool };
  if (ASSERTIONS.has(tool) || (tool === "git" && args.includes("--exit-code"))) return { kind: "assertion", tool };
  if (MAY_CHECK.test([tool, ...args.slice(0, 5)].join(" "))) return { kind: "program", tool };
  if (QUERIES.has(tool) || args.includes("--version")) return { kind: "query", tool };
  if (!INTERPRETERS.test(tool)) return { kind: isTestName(program) ? "unit" : "program", tool };
  const inline = args.some((arg) => /^(?:-[cep]|--eval)$/.test(arg));
  const index = inline ? -1 : args.findIndex((arg) => !arg.startsWith("-") && /[./]/.test(arg));
  const file = args[index] ?? "";
  const script = basename(file).replace(/\.[cm]?js$/, "");
  if (checks(script, args.slice(index + 1))) return purposeOf([script, ...args.slice(index + 1)]);
  return { kind: isTestName(file) ? "unit" : "program", tool: `${tool} ${file}` };
}

/** The option that tells a tester to exit 0 whatever it finds. */
export const forgivingOption = (argv: readonly string[]): string | undefined =>
  argv.find(
    (arg, index) => NEVER_FAILS.test(`${arg} ${argv[index + 1] ?? ""}`) || (arg === "-fn" && /mvn/.test(argv[0] ?? "")),
  );

const PRESENTATION =
  /^(?:-f|-o|-R|--(?:format|formatter|reporter|output|output-file|output-format|junitxml|junit-xml))$/;

/** The arguments that decide the status: a run for a report and a run for the status are the same check. */
export const decisive = (args: readonly string[]): string[] =>
  args.filter(
    (arg, index) =>
      !PRESENTATION.test(arg.split("=")[0] ?? "") &&
      !PRESENTATION.test(args[index - 1] ?? "") &&
      !/^(?:-v+|-q|--verbose|--quiet|--json|--pretty|--(?:no-)?color|--statistics)$/.test(arg),
  );
