import type { CheckKind } from "proofloop/sdk";
import { kindByName, namesAll } from "./names.ts";

export interface Tool {
  /** The same for every spelling of one check. */
  key: string;
  kind: CheckKind;
  /** Globs, one of which must match for the tool to have anything to work on. None can, for a tool that needs set-up. */
  needs?: string[];
}

type Row = [key: string, pattern: RegExp, needs?: string];

const NODE = "package.json";
const PYTHON = "{pyproject.toml,setup.py,setup.cfg,tox.ini,*.py,*/*.py,*/*/*.py}";
const GRADLE = "{build,settings}.gradle{,.kts}";
const DENO = "{deno.json,deno.jsonc,*.ts}";
const DOTNET = "{,*/,*/*/}*.{sln,slnx,csproj,fsproj}";
const BAZEL = "{MODULE.bazel,WORKSPACE,WORKSPACE.bazel}";
const SET_UP = "";

// The first row that matches counts. A pattern sees a command without its wrappers, with a space at its end.
const ROWS: [CheckKind, Row[]][] = [
  [
    "all",
    [
      ["gradle check", /^gradle (.* )?(check|build) /, GRADLE],
      ["mvn verify", /^mvn (.* )?(verify|install|package) /, "pom.xml"],
    ],
  ],
  [
    "test",
    [
      [
        "$1",
        /^(jest|vitest|ava|tap|tape|uvu|jasmine|karma|qunit|borp|wtr|web-test-runner|lab) (?!bench|typecheck|.*--typecheck\.only)/,
        NODE,
      ],
      ["mocha", /^_?mocha /, NODE],
      ["$1 test", /^(playwright|react-scripts|craco|ng|ember|vp|hardhat|bun) test /, NODE],
      ["cypress", /^cypress run /, NODE],
      ["node --test", /^(node|tsx) (.* )?--test /],
      ["deno test", /^deno test /, DENO],
      ["pytest", /^py\.?test /, PYTHON],
      ["$1", /^(unittest|nose2|nosetests|trial|stestr|behave|doctest) /, PYTHON],
      ["django test", /^(python[\d.]* )?(\S*manage\.py|django|django-admin) test /, PYTHON],
      ["hatch test", /^hatch test /, PYTHON],
      [
        "cargo test",
        /^(cargo|cross) (\+\S+ )?(--\S+ )*(test|t|nextest run|hack test|llvm-cov|tarpaulin) /,
        "Cargo.toml",
      ],
      ["go test", /^((rich)?go test|gotestsum|ginkgo) /, "{go.mod,go.work,*.go}"],
      ["gradle test", /^gradle (.* )?\S*[tT]ests? /, GRADLE],
      ["mvn test", /^mvn (.* )?test /, "pom.xml"],
      ["sbt test", /^sbt (.*[ +;/])?test[ ;]/, "build.sbt"],
      ["dotnet test", /^dotnet test /, DOTNET],
      ["$1", /^(rspec|cucumber) /, "{Gemfile,*.gemspec,.rspec}"],
      ["rails test", /^rails test /, "Gemfile"],
      ["mix test", /^mix (test|coveralls\S*) /, "mix.exs"],
      ["phpunit", /^(simple-phpunit|phpunit|paratest) /, "{composer.json,phpunit.*}"],
      ["$1", /^(pest|phpspec|behat|codecept|artisan(?= test)) /, "composer.json"],
      ["swift test", /^swift test /, "Package.swift"],
      ["xcodebuild test", /^xcodebuild (.* )?test /, "{Package.swift,*.xcodeproj/*}"],
      ["zig test", /^zig (build (.* )?)?test /, "*.zig"],
      ["dart test", /^(dart|flutter|pub) (pub )?(run )?test /, "pubspec.yaml"],
      ["$1 test", /^(cabal|stack) (.* )?(v2-|new-|--)?test /, "{*.cabal,cabal.project,stack.yaml}"],
      ["ctest", /^(ctest |cmake --build .*(--target|-t) (test|check) )/, SET_UP],
      ["make check", /^make (-\S+ )*check /, SET_UP],
      ["meson test", /^(meson|ninja) (.* )?test /, SET_UP],
      ["bazel test", /^bazel(isk)? (--\S+ )*test /, BAZEL],
      ["$1", /^(bats|shellspec|busted|prove|shunit2|zunit) /],
      ["$1 test", /^(terraform|tofu|molecule|lein|gleam|nimble|forge|mdbook|elm|julia) test /],
      ["$1", /^(helm unittest|rebar3 (?:eunit|ct)|dune (?:runtest|test)|crystal spec|R CMD check) /],
    ],
  ],
  [
    "typecheck",
    [
      ["vitest typecheck", /^vitest .*typecheck/, NODE],
      ["tsc", /^(tsc|tsgo|vue-tsc) (.* )?--noEmit /, NODE],
      ["$1", /^(tsd|svelte-check|flow|attw|tstyche) /, NODE],
      ["$1", /^(mypy|pyright|basedpyright|ty check|pyrefly check) /, PYTHON],
      ["$1", /^(cargo check|deno check|phpstan|psalm|mix dialyzer|srb tc) /],
    ],
  ],
  [
    "lint",
    [
      ["$1", /^(eslint|oxlint|xo|standard|jshint|tslint|stylelint|knip|publint|biome|prettier|next lint) /, NODE],
      ["$1", /^(ruff check|ruff format|flake8|pylint|black|isort|hatch fmt) /, PYTHON],
      ["cargo $2", /^cargo (\+\S+ )?(clippy|fmt) /, "Cargo.toml"],
      ["$1", /^(go vet|golangci-lint run|staticcheck) /, "go.mod"],
      ["pre-commit", /^(pre-commit|prek) run /, SET_UP],
      [
        "$1",
        /^(rubocop|standardrb|phpcs|php-cs-fixer|swiftlint|hlint|shellcheck|luacheck|stylua|hadolint|actionlint) /,
      ],
      [
        "$1",
        /^(markdownlint\S*|mdl|remark|vale|codespell|typos|cspell|yamllint|ansible-lint|tflint|awesome-lint|awesome_bot) /,
      ],
      ["$1", /^((?:deno|helm|ct|buf) lint|(?:deno|zig|terraform|tofu) fmt|mix (?:format|credo)|dotnet format) /],
      [
        "$1",
        /^((?:dart|flutter) analyze|(?:terraform|tofu) validate|nix flake check|ansible-playbook(?= .*--syntax-check)) /,
      ],
    ],
  ],
  [
    "build",
    [
      [
        "$1",
        /^(tsc|tsup|tsdown|unbuild|rollup|webpack|esbuild|(?:vite|next|astro|nuxt|docusaurus|vitepress) build) /,
        NODE,
      ],
      ["cc", /^(cc|gcc|g\+\+|c\+\+|clang|clang\+\+|ar|javac|\$\{?(CC|CXX|AR|LD)\}?) /, SET_UP],
      ["cargo build", /^cargo build /, "Cargo.toml"],
      ["go build", /^go build /, "go.mod"],
      ["$1 build", /^(dotnet|swift|zig|cabal|stack|bazel|dune) build /, SET_UP],
      ["mkdocs build", /^mkdocs build /, "mkdocs*.{yml,yaml}"],
      ["mdbook build", /^mdbook build /, "{,*/}book.toml"],
      ["$1", /^(sphinx-build|jekyll build|hugo(?= -| $)|zola (?:build|check)|latexmk|quarto render) /],
    ],
  ],
];

/** Programs that run something by name that is defined out of sight, so the name is all there is to go by. */
const DELEGATES: Row[] = [
  ["$1", /^(turbo|nx|lerna|moon|rush|wireit|grunt|gulp|melos) /, "{package.json,melos.yaml,pubspec.yaml}"],
  [
    "workspaces",
    /^(?:pnpm|npm|yarn|bun) (?=(?:.* )?(?:-r|--recursive|--filter\S*|-F|-ws?|--workspace\S*|workspaces?) )/,
    NODE,
  ],
  ["tox", /^tox /, "{tox.ini,tox.toml,pyproject.toml,setup.cfg}"],
  ["nox", /^nox /, "noxfile.py"],
  ["rake", /^rake /, "{Rakefile,rakefile,Rakefile.rb}"],
  ["$1", /^(invoke|inv|hatch run|mage|cargo make|cargo xtask) /, "{tasks.py,pyproject.toml,magefile*,Cargo.toml}"],
];

function toolOf([key, pattern, needs]: Row, kind: CheckKind, line: string): Tool {
  const groups = pattern.exec(line) ?? [];
  const name = key.replace(/\$(\d)/, (_, at: string) => groups[Number(at)] ?? "");
  return { key: name, kind, ...(needs !== undefined && { needs: needs ? [needs] : [] }) };
}

function delegatedKind(row: Row, line: string): CheckKind | undefined {
  const rest = line.replace(row[1], "").replace(/--(filter|exclude|scope|ignore)[= ]\S+| -- .*/g, "");
  const names = rest.split(/[\s,=]+/).filter((word) => word && !word.startsWith("-"));
  const kinds = names.map((name) => (/^(py(py)?[\d.]*(-|$)|\$)/.test(name) ? "test" : kindByName(name)));
  const byDefault = /^(tox|rake)$/.test(row[0]) && names.every((name) => /^(run|r|p|run-parallel)$/.test(name));
  return byDefault || kinds.includes("test")
    ? "test"
    : (kinds.find(Boolean) ?? (names.some(namesAll) ? "lint" : undefined));
}

/** The check that a well-known program makes when it is called like this. */
export function knownTool(line: string): Tool | undefined {
  for (const [kind, rows] of ROWS) {
    const row = rows.find(([, pattern]) => pattern.test(line));
    if (row) return toolOf(row, kind, line);
  }
  const row = DELEGATES.find(([, pattern]) => pattern.test(line));
  const kind = row && delegatedKind(row, line);
  if (!row || !kind) return undefined;
  const tool = toolOf(row, kind, line);
  return { ...tool, key: `${tool.key} ${kind}` };
}
