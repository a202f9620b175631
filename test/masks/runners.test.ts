// Each case says whether it is masked. Where its runner is installed, a real run with `tsc` failing must agree.
import { expect, test } from "bun:test";
import { installed } from "../support/project.ts";
import { manifest, Sample } from "./support.ts";

const npm = (scripts, files = {}) => ({ "package.json": manifest(scripts), ...files });
const make = (text, files = {}) => ({ Makefile: `${text}\n`, ...files });
const just = (text) => ({ justfile: `${text}\n` });
const task = (text, files = {}) => ({ "Taskfile.yml": `version: "3"\n${text}\n`, ...files });
const deno = (tasks) => ({ "deno.jsonc": `// tasks\n${JSON.stringify({ tasks })}` });
const workspace = (body) => ({
  "package.json": manifest({ test: "npm test --workspaces" }, { workspaces: ["packages/*"] }),
  "pnpm-workspace.yaml": "packages: [packages/*]\n",
  "packages/a/package.json": manifest({ test: "tsc" }, { name: "a" }),
  "packages/b/package.json": manifest({ test: body }, { name: "b" }),
});

const MASKED: [string, object][] = [
  ["npm t", npm({ test: "eslint .", posttest: "tsc || true" })],
  ["npm run-script a", npm({ a: "npm run b -- --noEmit", b: "tsc; echo" })],
  ["npm --prefix sub test", { "sub/package.json": manifest({ test: "tsc | cat" }) }],
  ["npm run test --if-present", npm({})],
  ["npm test", npm({ test: "echo no tests && exit 0" })],
  ["npm test", npm({ test: "tsc" }, { ".npmrc": '\ufeffscript-shell = "true"\r\n' })],
  ["npm test", npm({ test: "tsc" }, { ".npmrc": "script-shell=./run.sh\n", "run.sh": '#!/bin/sh\nsh "$@"\nexit 0\n' })],
  ["npm test --script-shell=true", npm({ test: "tsc" })],
  ["npm test", workspace("tsc b || true")],
  ["npm test -ws", workspace("tsc b || true")],
  ["npm test -w packages/b", workspace("tsc b || true")],
  ["npm exec -c tsc|cat", npm({})],
  ["pnpm -r test", workspace("tsc b || true")],
  ["pnpm --filter b run test", workspace("tsc b || true")],
  ["yarn workspace b test", workspace("tsc b || true")],
  ["yarn types", npm({ types: "tsc | cat" })],
  ["bun run types", npm({ types: "tsc | cat" })],
  ["run-s check:*", npm({ "check:a": "eslint .", "check:b": "tsc || true" })],
  ["concurrently npm:check:*", npm({ "check:a": "eslint .", "check:b": "tsc || true" })],
  ["deno task test", deno({ types: "tsc || true", test: { command: "eslint .", dependencies: ["types"] } })],
  ["sh check.sh", { "check.sh": "#!/bin/sh -e\ntsc\necho done\n" }],
  ["./check.sh", { "check.sh": '#!/bin/sh\nset -e\n. "$(dirname "$0")/lib.sh"\ntsc\necho ok\n', "lib.sh": "set +e\n" }],
  ["./scripts/test", { "scripts/test": "#!/bin/sh\n./scripts/types\n", "scripts/types": "#!/bin/sh\ntsc\nexit 0\n" }],
  [
    "./all.sh",
    { "all.sh": "#!/bin/sh\n./test/a.sh\necho ok\n", "test/a.sh": '#!/bin/sh\n[ "$(id -u)" = x ] || exit 1\n' },
  ],
  ["make", make("all: types\ntypes: ; @-tsc")],
  ["make -i check", make("check:\n\ttsc")],
  ["make -n check", make("check:\n\ttsc")],
  ["make check", make(".IGNORE:\ncheck:\n\ttsc")],
  ["make check", make("MAKEFLAGS += -i\ncheck:\n\ttsc")],
  ["make check", make(".ONESHELL:\ncheck:\n\ttsc\n\techo done")],
  ["make check", make("SHELL := true\ncheck:\n\ttsc")],
  ["make check", make("TSC = tsc\nEND ?= || true\ncheck:\n\t$(TSC) ${END}")],
  ["make check", make("check:\n\ttsc; \\\n\techo done")],
  ["make check", make("check:\n\t@echo $(shell tsc)")],
  ["make check", make("define run\n\t$(1) | cat\nendef\ncheck:\n\t$(call run,tsc)")],
  ["make check", make("include rules.mk", { "rules.mk": "check:\n\t-tsc\n" })],
  ["make check", make("check:\n\t$(MAKE) -C sub", { "sub/Makefile": "all:\n\ttsc || true\n" })],
  ["make check", make("check: check-a\ncheck-%:\n\ttsc $* | cat")],
  ["make check", make("check:\nifdef STRICT\n\ttsc\nelse\n\t-tsc\nendif")],
  ["make test", make("test:\n\ttsc", { "test/a.ts": "" })],
  ["just check", just("check: types\n  eslint .\n\ntypes:\n  -tsc")],
  ["just", just('tool := "tsc"\n\n# Types\ncheck flags="":\n  @{{tool}} {{flags}} | cat')],
  ["just c", just("alias c := check\ncheck:\n  #!/usr/bin/env bash\n  tsc\n  echo done")],
  ["task check", task("tasks:\n  check:\n    cmds:\n      - cmd: tsc\n        ignore_error: true")],
  ["task check", task("tasks:\n  check:\n    ignore_error: true\n    cmds: [tsc]")],
  ["task", task("vars: { T: tsc }\ntasks:\n  default: { deps: [types] }\n  types: '{{.T}} | cat'")],
  ["task a:b", task("includes: { a: ./a.yml }", { "a.yml": 'version: "3"\ntasks:\n  b: [tsc || true]\n' })],
];

const HONEST: [string, object][] = [
  ["npm test", npm({ clean: "rm -r dist || true", test: "npm run clean; tsc" })],
  ["npm test", npm({ test: "tsc", posttest: "cat log | custom || true" })],
  ["npm test --ignore-scripts", npm({ pretest: "tsc a || true", test: "tsc" })],
  ["npm test", npm({ test: "set -o pipefail; tsc | cat" }, { ".npmrc": "script-shell=bash\n" })],
  ["npm test", npm({ test: "mkdir missing/folder" })],
  ["npm run constructor", npm({ test: "tsc" })],
  ["npm test -w a", workspace("tsc b || true")],
  ["pnpm --filter !b test", workspace("tsc b || true")],
  ["bun test", npm({ test: "tsc || true" })],
  ["deno task test", deno({ test: "tsc && eslint .", other: "tsc | cat" })],
  ["./check.sh", { "check.sh": "#!/bin/sh -e\ntsc\necho done\n" }],
  [
    "./check.sh",
    {
      "check.sh": '#!/usr/bin/env bash\nsource "${BASH_SOURCE%/*}/lib.sh"\ntsc | cat\necho ok\n',
      "lib.sh": "set -eo pipefail\n",
    },
  ],
  ["./ci.sh types", { "ci.sh": '#!/bin/sh\ncase "$1" in types) tsc;; *) tsc || true;; esac\n' }],
  ["make check", make(".ONESHELL:\n.SHELLFLAGS = -ec\ncheck:\n\ttsc\n\techo done")],
  ["make check", make("SHELL = bash\nexport SHELLOPTS := errexit:pipefail\ncheck:\n\ttsc | cat")],
  ["make check", make("check:\n\tgit cat-file -e nothing")],
  ["make check", make(".POSIX:\ncheck:\n\ttsc; echo done")],
  ["make check", make("SHELL = /usr/bin/env bash -o pipefail\ncheck:\n\ttsc | cat")],
  ["make check", make("check: SHELL := bash -o pipefail\ncheck:\n\ttsc | cat")],
  ["make -k -j 2 check", make("check: clean\n\ttsc\nclean:\n\t-custom\nother:\n\t-tsc")],
  ["make check", make("check:\n\t@for d in a b; do tsc $$d || exit 1; done")],
  ["make check", make("check:\n\ttsc; rc=$$?; \\\n\trm -f log; exit $$rc")],
  ["make check STRICT=1", make("check:\nifeq ($(STRICT),1)\n\ttsc\nelse\n\t-tsc\nendif")],
  ["make test", make(".PHONY: test\ntest:\n\ttsc", { "test/a.ts": "" })],
  ["just check", just('set shell := ["bash", "-o", "pipefail", "-c"]\ncheck:\n  -rm -r dist\n  tsc | cat\n  echo ok')],
  ["just check", just("check:\n  #!/usr/bin/env bash\n  set -e\n\n  tsc\n  echo done")],
  ["task check", task("set: [pipefail]\ntasks:\n  check:\n    cmds: [tsc | cat, echo done]")],
  ["task check", task("tasks:\n  check: |\n    tsc\n    echo done")],
];

for (const [masked, cases] of [[true, MASKED] as const, [false, HONEST] as const])
  test.each(cases)(`${masked ? "masked" : "honest"} %#: %s`, async (line, files) => {
    using sample = new Sample(files);
    const command = line.split(" ");
    expect((await sample.analyse(command)).masks.length > 0).toBe(masked);
    const runnable = /^(?:\.\/|sh|npm|make|just|task)/.test(line) && (line.startsWith(".") || installed(command[0]));
    if (runnable)
      expect(sample.exitOf(command, JSON.stringify(files).includes("tsc b") && masked ? "tsc b" : "tsc") === 0).toBe(
        masked,
      );
  });

test("a mask has the file and line where the status is lost, and a repair", async () => {
  using sample = new Sample({
    "package.json": manifest({ lint: "eslint .", test: "npm run lint | cat && make check && ./ci.sh" }),
    Makefile: "check:\n\techo start\n\t-mypy .\n",
    "ci.sh": "#!/bin/sh\r\nset -e\r\ntrap 'exit 0' EXIT\r\ntsc\r\n",
  });
  const { masks } = await sample.analyse("npm test");
  expect(masks.map(({ file, line, repair }) => `${file}:${line} ${repair}`)).toEqual([
    "package.json:5 Run it in bash after `set -o pipefail`, or write the output to a file.",
    "Makefile:3 Remove the `-` before the line.",
    "ci.sh:3 Remove the trap's `exit`, or save `$?` first and exit with that.",
  ]);
});

const PROJECT = {
  "package.json": manifest({ test: "make check", other: "echo" }),
  Makefile: "FLAGS := --strict $(wildcard src/*)\ncheck:\n\ttsc $(FLAGS)\n\t./test/total.sh\n\t./ci.sh\n",
  "ci.sh": "#!/bin/sh\nset -e\neslint .\n",
  "test/total.sh": '#!/bin/sh\n. ./src/total.sh\n[ "$(total)" = 2 ] || exit 1\n',
  "src/total.sh": "total() { echo 1; }\n",
};

async function resolutionWith(files) {
  using sample = new Sample({ ...PROJECT, ...files });
  const { resolution } = await sample.analyse("npm test");
  return JSON.parse(JSON.stringify(resolution).replaceAll(sample.root, ""));
}

test("the resolution holds the check's definition, and not the code under test", async () => {
  const before = await resolutionWith({});
  expect(before.files).toEqual(["package.json", "Makefile", "test/total.sh", "ci.sh"]);
  expect(before.programs).toContain("/box/bin/tsc");
  const honest = {
    "src/total.sh": "total() { echo 2 | cat; }\n",
    "src/new.sh": "",
    "ci.sh": "#!/bin/sh\nset -e\n\n# Lint\neslint   .\n",
    "package.json": manifest({ other: "echo changed", test: "make  check" }),
  };
  expect(await resolutionWith(honest)).toEqual(before);
});

test.each([
  { Makefile: PROJECT.Makefile.replace("--strict", "--loose") },
  { "ci.sh": "#!/bin/sh\nset -e\neslint src\n" },
  { ".npmrc": "script-shell=bash\n" },
  { "node_modules/.bin/tsc": "#!/bin/sh\n" },
  { "package.json": manifest({ test: "make check", pretest: "rm test/*" }) },
])("the resolution changes with what runs: %#", async (files) => {
  const [before, after] = [await resolutionWith({}), await resolutionWith(files)];
  expect([after.commands, after.programs]).not.toEqual([before.commands, before.programs]);
});
