// For each detector: a small project, then everything that the detector alone must find in it.
import { npm } from "./support.ts";

const GO = { "go.mod": "module shop\n" };
const tested = (manifest, test, command) => [{ [manifest]: "", [test]: "" }, `test: ${command} @ ${manifest}:1`];

const runsGo = (file, text) => [{ [file]: text, ...GO }, `test: go test ./... @ ${file}:4`];

export const FIXTURES = {
  "package-json": [
    { ...npm({ test: "vitest run", dev: "vite", lint: "eslint .", fix: "eslint --fix ." }), "pnpm-lock.yaml": "" },
    "test: pnpm test @ package.json:3",
    "lint: pnpm run lint @ package.json:5",
  ],
  "node-monorepo": [
    {
      ...npm({}, { workspaces: ["packages/*"] }),
      "turbo.json": '{\n// cached\n"tasks": { "test": {} } }',
      "packages/a/package.json": '{"scripts": {"test": "jest"}}',
    },
    "test: npx turbo run test @ turbo.json:3",
    "test: npm test --workspaces --if-present @ packages/a/package.json:1",
  ],
  "node-runners": [
    { "package.json": '{\n"devDependencies": {"jest": "^29"}}', "yarn.lock": "", "src/a.test.js": "" },
    "test: yarn jest @ package.json:2",
  ],
  deno: [
    { "deno.jsonc": '{"tasks": {\n"test": "deno test -A",\n"dev": "deno run --watch a.ts",\n}}', "a_test.ts": "" },
    "test: deno task test @ deno.jsonc:2",
    "test: deno test @ deno.jsonc:1",
    "lint: deno lint @ deno.jsonc:1",
  ],
  pytest: [
    { "pyproject.toml": "[project]\n[tool.pytest.ini_options]\n", "uv.lock": "", "tests/test_a.py": "" },
    "test: uv run pytest @ pyproject.toml:2",
  ],
  unittest: [
    { "tests/test_a.py": "import unittest\n" },
    "test: python3 -m unittest discover -s tests @ tests/test_a.py:1",
  ],
  django: [
    { "manage.py": "import os\nimport django\n", "shop/tests.py": "", "poetry.lock": "" },
    "test: poetry run python manage.py test @ manage.py:2",
  ],
  "python-linters": [
    { "pyproject.toml": "[tool.ruff]\n[tool.mypy]\n", "pdm.lock": "" },
    "lint: pdm run ruff check @ pyproject.toml:1",
    "typecheck: pdm run mypy . @ pyproject.toml:2",
  ],
  "python-tasks": [
    {
      "pyproject.toml":
        '[tool.pdm.scripts]\ntest = "pytest"\nlint = { cmd = "black ." }\nci = { composite = ["test", "flake8"] }\n',
    },
    "test: pdm run test @ pyproject.toml:2",
    "all: pdm run ci @ pyproject.toml:4",
  ],
  hatch: [
    { "hatch.toml": '[envs.hatch-test]\nparallel = true\n[envs.types.scripts]\ncheck = "mypy src"\n' },
    "test: hatch test @ hatch.toml:1",
    "typecheck: hatch run types:check @ hatch.toml:4",
  ],
  tox: [
    { "tox.ini": "[tox]\n[testenv]\ncommands =\n  pytest {posargs:-q}\n" },
    "test: tox -e py @ tox.ini:2",
    "test: pytest -q @ tox.ini:4",
  ],
  nox: [
    {
      "noxfile.py":
        '@nox.session(\n  name="tests",\n)\ndef run(s): ...\n@nox.session\ndef release(s): ...\ndef lint(): ...\n',
    },
    "test: nox -s tests @ noxfile.py:4",
  ],
  cargo: [
    { "Cargo.toml": '[package]\nname = "a"\n[workspace]\nmembers = ["b"]\n' },
    "test: cargo test --workspace @ Cargo.toml:3",
    "lint: cargo clippy --workspace @ Cargo.toml:3",
  ],
  go: [{ ...GO, "cart/a_test.go": "" }, "test: go test ./... @ go.mod:1", "lint: go vet ./... @ go.mod:1"],
  gradle: [
    { "build.gradle.kts": "", gradlew: "#!/bin/sh\n", "app/src/test/java/A.java": "" },
    "all: ./gradlew check @ build.gradle.kts:1",
    "test: ./gradlew test @ build.gradle.kts:1",
  ],
  maven: [
    { "pom.xml": "<project/>", "src/test/java/A.java": "" },
    "test: mvn test @ pom.xml:1",
    "all: mvn verify @ pom.xml:1",
  ],
  sbt: [{ "build.sbt": "" }, "test: sbt test @ build.sbt:1"],
  dotnet: [
    { "src/My Shop.sln": 'Project = "Shop.csproj"\nProject = "Shop.Tests.csproj"\n' },
    "test: dotnet test 'src/My Shop.sln' @ src/My Shop.sln:2",
    "build: dotnet build 'src/My Shop.sln' @ src/My Shop.sln:1",
  ],
  ruby: [
    { Gemfile: 'gem "rspec"\n', Rakefile: "task :spec\nRake::TestTask.new do |t|\nend\n", "spec/a_spec.rb": "" },
    "test: bundle exec rspec @ Gemfile:1",
    "test: bundle exec rake test @ Rakefile:2",
  ],
  elixir: tested("mix.exs", "test/a_test.exs", "mix test"),
  composer: [
    {
      "composer.json": '{"scripts": {\n"test": ["@lint", "@php vendor/bin/phpunit"],\n"lint": "phpcs"}}',
      "phpunit.xml": "",
    },
    "all: composer test @ composer.json:2",
    "test: vendor/bin/phpunit @ composer.json:1",
    "lint: composer lint @ composer.json:3",
  ],
  swift: [
    { "Package.swift": 'targets: [\n.testTarget(name: "A")]' },
    "test: swift test @ Package.swift:2",
    "build: swift build @ Package.swift:1",
  ],
  zig: [
    { "build.zig": '\nb.step("test", "");' },
    "test: zig build test @ build.zig:2",
    "build: zig build @ build.zig:1",
  ],
  dart: [
    { "pubspec.yaml": "dependencies:\n  flutter:\n    sdk: flutter\n", "test/a_test.dart": "" },
    "test: flutter test @ pubspec.yaml:1",
    "lint: flutter analyze @ pubspec.yaml:1",
  ],
  cabal: [{ "a.cabal": "library\nTest-Suite a\n" }, "test: cabal test @ a.cabal:2", "build: cabal build @ a.cabal:1"],
  stack: tested("stack.yaml", "test/Spec.hs", "stack test"),
  cmake: [
    { "CMakeLists.txt": 'option(A_CUDA_TEST "" OFF)\noption(A_BUILD_TESTS "Tests" OFF)\nenable_testing()\n' },
    "test: cmake -S . -B build -DA_BUILD_TESTS=ON && cmake --build build && ctest --test-dir build @ CMakeLists.txt:3",
    "build: cmake -S . -B build && cmake --build build @ CMakeLists.txt:1",
  ],
  meson: [
    { "meson.build": "project('a')\nsubdir('tests')\n" },
    "test: meson setup build && meson test -C build @ meson.build:2",
    "build: meson setup build && meson compile -C build @ meson.build:1",
  ],
  autotools: [{ "Makefile.am": "TESTS = a\n" }, "test: autoreconf -i && ./configure && make check @ Makefile.am:1"],
  bazel: tested("MODULE.bazel", "lib/BUILD", "bazel test //..."),
  leiningen: tested("project.clj", "test/a/a_test.clj", "lein test"),
  clojure: tested("deps.edn", "bin/kaocha", "bin/kaocha"),
  mill: tested("build.mill", "mill", "./mill __.test"),
  pester: tested("a.psd1", "test/a.Tests.ps1", 'pwsh -Command "Invoke-Pester -CI"'),
  rebar: tested("rebar.config", "test/a_tests.erl", "rebar3 eunit"),
  gleam: tested("gleam.toml", "test/a.gleam", "gleam test"),
  dune: tested("dune-project", "test/dune", "dune runtest"),
  crystal: tested("shard.yml", "spec/a_spec.cr", "crystal spec"),
  nimble: tested("a.nimble", "tests/a.nim", "nimble test"),
  julia: tested("Project.toml", "test/runtests.jl", "julia --project -e 'using Pkg; Pkg.test()'"),
  r: tested("DESCRIPTION", "tests/testthat/test-a.R", "Rscript -e 'testthat::test_local()'"),
  perl: tested("cpanfile", "t/a.t", "prove -lr t"),
  busted: tested(".busted", "spec/a_spec.lua", "busted"),
  foundry: tested("foundry.toml", "test/A.t.sol", "forge test"),
  make: [
    {
      Makefile:
        "GO ?= go\ninclude lint.mk\ntest: lint\n\t@$(GO) test \\\n\t  ./...\ntest-%:\n\tkubectl apply\nfmt:\n\tgofmt -w .\n",
      "lint.mk": "lint:\n\t$(GO) vet ./...\n",
    },
    "all: make test @ Makefile:3",
    "lint: make lint @ lint.mk:1",
  ],
  just: [
    {
      justfile:
        "x := 'a'\ntest *args:\n  cargo test {{args}}\n\nspec name:\n  cargo test\n\nci: test loop\n\nloop:\n  cargo watch -x test\n",
    },
    "test: just test @ justfile:2",
  ],
  taskfile: [
    {
      "Taskfile.yml":
        "tasks:\n  test:\n    cmds:\n      - task: unit\n  unit:\n    internal: true\n    cmd: go test ./...\n  lint:\n    watch: true\n    cmds: [go vet]\n",
    },
    "test: task test @ Taskfile.yml:2",
  ],
  mise: [
    {
      "mise.toml": '[tools]\ngo = "1"\n[tasks.test]\nrun = "go test ./..."\n',
      "mise-tasks/lint": "#!/bin/sh\ngo vet\n",
    },
    "test: mise run test @ mise.toml:3",
    "lint: mise run lint @ mise-tasks/lint:1",
  ],
  bats: [{ "test/a.bats": "" }, "test: bats test @ test/a.bats:1"],
  "test-scripts": [
    { "script/test": '#!/bin/sh\nif [ "$1" ]; then jest --watch; fi\njest\n', "test.sh": "#!/bin/sh\necho soon\n" },
    "test: ./script/test @ script/test:1",
  ],
  "pre-commit": [
    {
      ".pre-commit-config.yaml":
        "repos:\n- hooks:\n  - id: black\n  - id: ruff\n    args: [--fix]\n  - id: check-yaml\n",
    },
    "lint: SKIP=black,ruff pre-commit run --all-files @ .pre-commit-config.yaml:6",
  ],
  terraform: [
    { "main.tf": "", "tests/a.tftest.hcl": "" },
    "test: terraform test @ main.tf:1",
    "lint: terraform init -backend=false && terraform validate @ main.tf:1",
    "lint: terraform fmt -check -recursive @ main.tf:1",
  ],
  helm: [
    { "charts/a/Chart.yaml": "", "charts/b/Chart.yaml": "", "charts/b/tests/a_test.yaml": "" },
    "test: helm unittest charts/b @ charts/b/Chart.yaml:1",
    "lint: helm lint charts/a charts/b @ charts/a/Chart.yaml:1",
  ],
  ansible: [
    { "molecule/default/molecule.yml": "" },
    "test: molecule test @ molecule/default/molecule.yml:1",
    "lint: ansible-lint @ molecule/default/molecule.yml:1",
  ],
  mkdocs: [{ "mkdocs.yaml": "" }, "build: mkdocs build @ mkdocs.yaml:1"],
  mdbook: [{ "book/book.toml": "" }, "build: mdbook build book @ book/book.toml:1"],
  sphinx: [{ "docs/conf.py": "html_theme = 'a'" }, "build: sphinx-build docs docs/_build @ docs/conf.py:1"],
  hugo: [{ "hugo.toml": "baseURL = '/'" }, "build: hugo @ hugo.toml:1"],
  zola: [{ "config.toml": "base_url = '/'" }, "build: zola build @ config.toml:1"],
  quarto: [{ "_quarto.yml": "" }, "build: quarto render @ _quarto.yml:1"],
  jekyll: [{ Gemfile: 'gem "jekyll"', "_config.yml": "" }, "build: bundle exec jekyll build @ Gemfile:1"],
  "github-actions": [
    {
      ".github/workflows/ci.yml": `on: [push]
env: { TOOL: go }
jobs:
  test:
    steps:
      - run: |
          go mod download
          \${{ env.TOOL }} test -race ./... | tee log
      - run: go vet \${{ matrix.flags }}
      - run: staticcheck ./...
        continue-on-error: true
`,
      ...GO,
    },
    "test: go test -race ./... @ .github/workflows/ci.yml:8",
  ],
  "gitlab-ci": [
    {
      ".gitlab-ci.yml":
        ".base: &base\n  script:\n    - cd api\n    - go test ./...\nunit:\n  <<: *base\ndeploy:\n  script: go vet ./...\n",
      "api/go.mod": "",
      ...GO,
    },
    "test: cd api && go test ./... @ .gitlab-ci.yml:4",
  ],
  travis: [
    { ".travis.yml": "install: go vet\nscript:\n  - ./t/run-tests\n", "t/run-tests": "#!/usr/bin/perl\n" },
    "test: ./t/run-tests @ .travis.yml:3",
  ],
  circleci: [
    {
      ".circleci/config.yml":
        "jobs:\n  build:\n    steps:\n      - checkout\n      - run:\n          command: go test ./...\n",
      ...GO,
    },
    "test: go test ./... @ .circleci/config.yml:6",
  ],
  "azure-pipelines": runsGo("azure-pipelines.yml", "jobs:\n- job: a\n  steps:\n  - script: go test ./...\n"),
  "bitbucket-pipelines": runsGo(
    "bitbucket-pipelines.yml",
    "pipelines:\n default:\n - step:\n    script: [go test ./...]\n",
  ),
  buildkite: runsGo(
    ".buildkite/pipeline.yml",
    "steps:\n- label: deploy\n  command: go vet ./...\n- command: go test ./...\n",
  ),
  cirrus: runsGo(".cirrus.yml", "task:\n  deploy_script: go vet ./...\n  test_script:\n  - go test ./...\n"),
  woodpecker: runsGo(".drone.yml", "steps:\n- name: a\n  commands:\n  - go test ./...\n"),
  "agent-guides": [
    {
      "AGENTS.md": "# Rules\n\nNever run `go test -short ./...`.\nLint with `go vet ./...`.\nSee `tests/`.\n",
      "tests/a": "",
      ...GO,
    },
    "lint: go vet ./... @ AGENTS.md:4",
  ],
  "contributor-guides": [
    {
      "docs/contributing.rst": "Testing\n=======\n\nRun the tests::\n\n    $ python3 -m shop.test\n",
      "shop/test.py": "",
    },
    "test: python3 -m shop.test @ docs/contributing.rst:6",
  ],
  readme: [
    {
      "Readme.md": "# Shop\n\n## Usage\n\n    go vet ./...\n\n## Tests\n\n```console\n$ go test ./...\nok\n```\n",
      ...GO,
    },
    "test: go test ./... @ Readme.md:10",
  ],
};
