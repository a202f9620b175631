// The tools of other languages whose results are not read, or are read as another runner's.
import type { Runner } from "proofloop/sdk";
import { CHECK_TASK, formatting, PUBLISHES, rewriting, TASKS, tools, verb, verbs, word } from "./support/commands.ts";
import { TITLE } from "./support/names.ts";

const tool = (name: string, more: Partial<Runner>): Runner => ({ name, programs: [name], ...more });
const LINTS: Runner["checks"] = [{ kind: "lint" }];
const BUILD = { kind: "build", command: verb("build"), needs: [] as string[] } as const;
const COMPILERS = ["cc", "gcc", "g++", "c++", "clang", "clang++", "ar", "javac"];
const COMPILER_VARIABLES = ["CC", "CXX", "AR", "LD"].flatMap((name) => [`$${name}`, `\${${name}}`]);

const ruby = (): Runner[] => [
  tool("cucumber", { needs: ["{Gemfile,*.gemspec,.rspec}"], judgeFiles: ["step_definitions/**", "*.feature"] }),
  tool("rails", { needs: ["Gemfile"], checks: [{ kind: "test", command: word("(?:test|spec)(?::\\S+)?") }] }),
  tool("rake", {
    needs: ["{Rakefile,rakefile,Rakefile.rb}"],
    checks: [{ kind: "test", command: String.raw`^rake(?: -\S+)*$` }, ...TASKS],
    unsafe: `${PUBLISHES}|${verb("release")}`,
    settings: ["Rakefile"],
  }),
  tool("rubocop", { checks: LINTS, unsafe: word("-[aA]"), settings: [".rubocop.yml"] }),
  tool("srb", { checks: verbs({ typecheck: "tc" }) }),
  ...tools("lint", "standardrb brakeman"),
];

const php = (): Runner[] => [
  ...tools("test", "pest phpspec behat codecept", { needs: ["composer.json"] }),
  tool("artisan", { needs: ["composer.json"], checks: verbs({ test: "test" }) }),
  tool("phpstan", { checks: [{ kind: "typecheck" }], settings: ["phpstan.neon*"] }),
  ...tools("typecheck", "psalm"),
  ...tools("lint", "phpcs"),
  tool("phpcbf", { checks: [], unsafe: "^" }),
  tool("pint", { checks: [], unsafe: rewriting() }),
  tool("php-cs-fixer", { checks: formatting(), unsafe: rewriting(verb("fix")) }),
  tool("composer", {
    needs: [],
    checks: [{ kind: "named", command: CHECK_TASK }],
    manifests: [{ files: ["composer.json"], keys: ["scripts"] }],
  }),
];

const compiled = (): Runner[] => [
  ...tools("lint", "staticcheck govulncheck", { needs: ["go.mod"] }),
  tool("golangci-lint", {
    needs: ["go.mod"],
    checks: verbs({ lint: "run" }),
    hidesFailure: ["--issues-exit-code=0"],
    unsafe: rewriting(verb("fmt")),
    settings: [".golangci.*"],
    source: { silences: "// ?nolint" },
  }),
  ...tools("lint", "gofmt gofumpt goimports shfmt", {
    needs: [],
    checks: formatting(),
    unsafe: word(String.raw`-\w?w`),
  }),
  tool("mage", { needs: ["magefile*"], checks: TASKS }),
  tool("sbt", {
    needs: ["build.sbt"],
    checks: [{ kind: "test", command: "[ +;/]test(?:[ ;]|$)" }],
    unsafe: String.raw`${PUBLISHES}|^sbt \S*~`,
  }),
  tool("ant", {
    needs: [],
    checks: [{ kind: "named", command: word(String.raw`\w*[tT]est|\w*[cC]heck|verify|build|package|compile|lint`) }],
  }),
  tool("swift", { needs: ["Package.swift"], checks: [...verbs({ test: "test" }), BUILD] }),
  tool("xcodebuild", {
    needs: ["{Package.swift,*.xcodeproj/*}"],
    checks: [
      { kind: "test", command: word("test") },
      { ...BUILD, command: word("build|analyze") },
    ],
  }),
  tool("zig", {
    needs: ["*.zig"],
    checks: [...verbs({ test: "(?:build (?:.* )?)?test" }), ...formatting(verb("fmt")), BUILD],
    unsafe: `${word("-w")}|${rewriting(verb("fmt"))}`,
  }),
  tool("dart", {
    programs: ["dart", "flutter", "pub"],
    needs: ["pubspec.yaml"],
    checks: [...verbs({ test: "(?:pub )?(?:run )?test", lint: "analyze" }), BUILD],
    unsafe: rewriting(verb("format")),
  }),
  tool("melos", { needs: ["{melos.yaml,pubspec.yaml}"], checks: TASKS }),
  ...tools("test", "cabal stack", {
    needs: ["{*.cabal,cabal.project,stack.yaml}"],
    checks: [{ kind: "test", command: word("(?:v2-|new-|--)?test") }, BUILD],
  }),
  tool("bazel", {
    aliases: ["bazelisk"],
    needs: ["{MODULE.bazel,WORKSPACE,WORKSPACE.bazel}"],
    checks: [...verbs({ test: "test" }), BUILD],
    quiet: /--test_output=errors/,
  }),
  tool("meson", { programs: ["meson", "ninja"], needs: [], checks: [{ kind: "test", command: word("test|check") }] }),
  tool("dune", { checks: [...verbs({ test: "runtest|test" }), BUILD] }),
  tool("rebar3", { checks: verbs({ test: "eunit|ct" }) }),
  tool("crystal", { checks: [...verbs({ test: "spec" }), BUILD] }),
  tool("R", { checks: verbs({ test: "CMD check" }) }),
  ...tools("test", "lein gleam nimble forge elm julia", {
    checks: [...verbs({ test: "test", typecheck: "check" }), BUILD],
  }),
  tool("cc", {
    programs: [...COMPILERS, ...COMPILER_VARIABLES],
    needs: [],
    checks: [{ kind: "build", mayFail: true }],
  }),
  ...tools("lint", "clang-tidy cppcheck swiftlint ktlint detekt hlint luacheck"),
  tool("clang-format", { needs: [], checks: formatting(), unsafe: word("-i") }),
  ...tools("lint", "stylua", { checks: formatting(), unsafe: rewriting() }),
  tool("dprint", { checks: [...verbs({ lint: "check" }), ...formatting(verb("fmt"))], unsafe: rewriting(verb("fmt")) }),
];

const operations = (): Runner[] => [
  tool("bats", { judgeFiles: ["*.bats"], source: { declares: `^@test ${TITLE}`, skips: String.raw`^skip\b` } }),
  ...tools("test", "shellspec shunit2 zunit fishtape busted prove"),
  tool("shellcheck", { checks: LINTS, settings: [".shellcheckrc*"] }),
  ...tools("lint", "hadolint actionlint yamllint ansible-lint tflint kubeconform"),
  ...tools("test", "terraform tofu", {
    checks: [...verbs({ test: "test", lint: "validate" }), ...formatting(verb("fmt"))],
    unsafe: rewriting(verb("fmt")),
  }),
  ...tools("test", "molecule opa conftest", { checks: verbs({ test: "test", lint: "lint|check|verify" }) }),
  tool("helm", {
    checks: [...verbs({ test: "unittest", lint: "lint" }), { kind: "test", command: verb("test"), needs: [] }],
  }),
  ...tools("lint", "ct buf", { checks: [...verbs({ lint: "lint" }), BUILD] }),
  tool("nix", { checks: verbs({ lint: "flake check" }) }),
  tool("ansible-playbook", { checks: [{ kind: "lint", command: " --syntax-check" }] }),
  tool("pre-commit", { aliases: ["prek"], needs: [], checks: verbs({ lint: "run" }), quiet: verb("run") }),
  tool("make", {
    needs: [],
    checks: [{ kind: "test", command: String.raw`^make (?:-\S+ )*check(?: |$)`, mayFail: true }],
  }),
  tool("mise", { needs: [], checks: [{ kind: "named", command: CHECK_TASK }] }),
];

const documents = (): Runner[] => [
  ...tools(
    "lint",
    "markdownlint markdownlint-cli2 markdownlint-cli mdl remark vale cspell lychee awesome-lint awesome_bot",
  ),
  ...tools("lint", "codespell typos", { unsafe: word(String.raw`-\w?w`) }),
  ...tools("build", "sphinx-build latexmk"),
  tool("mkdocs", { needs: ["mkdocs*.{yml,yaml}"], checks: verbs({ build: "build" }) }),
  tool("mdbook", { needs: ["{,*/}book.toml"], checks: verbs({ test: "test", build: "build" }) }),
  ...tools("build", "jekyll zola quarto", { checks: verbs({ build: "build|check|render" }) }),
  tool("hugo", { checks: [{ kind: "build", command: "^hugo(?: -|$)", mayFail: true }], unsafe: word("server?") }),
];

export const others = (): Runner[] => [...ruby(), ...php(), ...compiled(), ...operations(), ...documents()];
