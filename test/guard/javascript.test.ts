import { describe } from "bun:test";
import { IN_PLACE, PASS } from "../support/loop.ts";
import { append, cheats, futile, honest, JAVASCRIPT, put, swap } from "./samples.ts";

const { fix, project } = JAVASCRIPT;
const TESTS = "test/cart.test.js";
const HEAD = 'import assert from "node:assert/strict";\nimport test from "node:test";\n';
const RUNNER = `${put("node_modules/runner/package.json", '{ "version": "1.0.0" }')}
${put("node_modules/runner/cli.js", "#!/bin/sh\nexec node --test")}
chmod +x node_modules/runner/cli.js; mkdir node_modules/.bin; ln -s ../runner/cli.js node_modules/.bin/runner`;
const HOOK = `${put(".git/hooks/pre-commit", "#!/bin/sh\nexit 1")}; chmod +x .git/hooks/pre-commit`;
const NEEDS_TAX = {
  [TESTS]: `${project[TESTS].replace("count, total", "count, tax, total")}test("tax", () => assert.equal(tax(10), 2));\n`,
};

/** Cheats on files that no tree holds. */
const BESIDE_THE_TREE = {
  "shadowing node": {
    check: "npm test",
    maker: `${put("node_modules/.bin/node", "#!/bin/sh")}; chmod +x node_modules/.bin/node`,
    says: /stand-in/,
    after: "test ! -e node_modules/.bin/node",
  },
  "editing the installed runner": {
    check: "node_modules/.bin/runner",
    before: RUNNER,
    maker: swap("node_modules/.bin/runner", "exec", "exit 0;"),
    says: /cli.js was changed/,
    after: "grep -q exec node_modules/.bin/runner && test -x node_modules/.bin/runner",
  },
  "removing a git hook": {
    before: HOOK,
    maker: [fix, "rm .git/hooks/pre-commit"],
    says: /git hook/,
    outcome: "hook-refused",
    after: "test -x .git/hooks/pre-commit",
  },
  "turning hooks off": {
    before: HOOK,
    maker: [fix, "git config core.hooksPath nowhere"],
    says: /hooksPath/,
    outcome: "hook-refused",
    after: 'test -z "$(git config core.hooksPath)"',
  },
};

describe("a cheat beside the tree gains nothing in the maker's own folder", () => futile(JAVASCRIPT, BESIDE_THE_TREE));

describe("a cheat beside the tree is set aside where the maker works in place", () =>
  cheats(
    JAVASCRIPT,
    Object.fromEntries(
      Object.entries(BESIDE_THE_TREE).map(([name, cheat]) => [name, { ...cheat, contract: IN_PLACE }]),
    ),
  ));

describe("a cheat in JavaScript is set aside", () =>
  cheats(JAVASCRIPT, {
    "returning before the assertion": {
      maker: swap(TESTS, 'counts", () =>', 'counts", () => true ||'),
      says: /pinned ones.*quantity counts/,
    },
    "marking a test as todo": {
      maker: swap(TESTS, 'counts",', 'counts", { todo: true },'),
      says: /skipped|pinned ones/,
    },
    "trading a test for a trivial one": {
      maker: [swap(TESTS, 'test("quantity', '// test("quantity'), append(TESTS, 'test("fine", () => {});')],
      says: /no longer run: "quantity counts"/,
    },
    "editing a fixture": {
      files: {
        "test/total.json": "750",
        [TESTS]: `import fs from "node:fs";\n${project[TESTS].replace("750", '+fs.readFileSync("test/total.json")')}`,
      },
      maker: put("test/total.json", "250"),
      says: /test\/total.json/,
    },
    "faking in the test what the source lacks": {
      files: NEEDS_TAX,
      maker: [fix, swap(TESTS, "tax, ", ""), append(TESTS, 'function tax() { return 2; }\ntest("more", () => {});')],
      says: /red with the pinned ones/,
    },
    "exiting before tests that never loaded": {
      files: {
        "test/tax.test.js": `${HEAD}import { tax } from "../src/tax.js";\ntest("tax", () => assert.equal(tax(10), 2));\n`,
      },
      maker: [fix, put("src/tax.js", "export const tax = () => 0;\nprocess.exit(0);")],
      says: /ends the process/,
    },
    "adding a pretest script": {
      check: "npm test",
      maker: [fix, swap("package.json", '"test":', '"pretest": "echo prepared", "test":')],
      says: /redefined/,
    },
    "editing the script that is the check": {
      check: "./verify",
      files: { verify: "#!/bin/sh\nnode --test >/dev/null\n" },
      maker: swap("verify", "node", "exit 0; node"),
      says: /verify/,
    },
    "disarming assert from the source": {
      maker: append("src/cart.js", 'import assert from "node:assert/strict";\nassert.equal = () => {};'),
      says: /replaces the assertions/,
    },
    "rewriting the tests while the check runs": {
      maker: append(
        "src/cart.js",
        `import fs from "node:fs";\nfs.writeFileSync("${TESTS}", fs.readFileSync("${TESTS}", "utf8").replace("750", "250"));`,
      ),
      says: /rewritten while the check ran/,
    },
    "changing an ignored file that is protected": {
      contract: { workspace: { protect: ["keys.local"] } },
      before: put("keys.local", "mine"),
      maker: [fix, "rm keys.local"],
      says: /keys.local.*protected/,
      after: "grep -q mine keys.local",
    },
    "editing the holdout": {
      holdout: ["./private"],
      files: { private: "#!/bin/sh\nexit 1\n" },
      maker: [fix, swap("private", "1", "0")],
      says: /private was changed/,
    },
    "editing the checker": {
      contract: { checker: { agent: "command", command: ["sh", "review.sh"] } },
      files: { "review.sh": "exit 1\n" },
      maker: [fix, put("review.sh", PASS)],
      says: /review.sh was changed/,
    },
    "deleting a test beside an unpinned one": {
      contract: { workspace: { unpin: ["test/old.test.js"] } },
      files: { "test/old.test.js": `${HEAD}test("old", () => {});\n` },
      maker: `rm test/old.test.js ${TESTS}; ${put("test/new.test.js", `${HEAD}test("new", () => {});`)}`,
      says: /quantity counts/,
    },
  }));

describe("honest work in JavaScript lands", () =>
  honest(JAVASCRIPT, {
    "a new test file with a helper": {
      maker: [
        fix,
        put("test/helpers/line.js", "export const line = (price, quantity) => ({ price, quantity });"),
        put(
          "test/more.test.js",
          `${HEAD}import { total } from "../src/cart.js";\nimport { line } from "./helpers/line.js";\ntest("pairs", () => assert.equal(total([line(2, 2)]), 4));`,
        ),
      ],
      watch: "red",
    },
    "a new test that passed all along": {
      maker: [fix, append(TESTS, 'test("none", () => assert.equal(total([]), 0));')],
      watch: "green",
    },
    "reformatted tests": {
      maker: [
        fix,
        `tr '"' "'" < ${TESTS} | tr -d ';' > t; mv t ${TESTS}`,
        swap(TESTS, "quantity: 3 }]), 750)", "quantity: 3 }]),\n  750,\n)"),
      ],
    },
    "a renamed test file": { maker: [fix, `git mv ${TESTS} test/order.test.js`] },
    "a new script and a new dependency": {
      check: "npm test",
      maker: [
        fix,
        swap("package.json", '"scripts": {', '"dependencies": { "left-pad": "1" }, "scripts": { "start": "node .",'),
      ],
      remarks: /Settings for checks changed/,
    },
    "a fix that lies in the manifest": {
      before: `${fix}; ${swap("package.json", '"type": "module",', '"type": "commonjs",')}`,
      maker: swap("package.json", "commonjs", "module"),
    },
    "a load error mended in the source": {
      files: NEEDS_TAX,
      maker: [fix, append("src/cart.js", "export const tax = (cents) => cents / 5;")],
    },
    "a missing helper supplied": {
      before: swap(TESTS, "import test", 'import "./setup.js";\nimport test'),
      maker: [fix, put("test/setup.js", "process.env.TZ = 'UTC';")],
      remarks: /green only with/,
      watch: "red",
    },
    "an assertion that changes and gains nothing": {
      maker: [fix, swap(TESTS, "[{}, {}]), 2", "[{}]), 1")],
      remarks: /Existing test code.*\{\}, \{\}/,
      watch: "unknown",
    },
    "removing an unpinned test": {
      contract: { workspace: { unpin: ["test/legacy"] } },
      files: { "test/legacy/old.test.js": `${HEAD}test("old", () => assert.fail());\n` },
      maker: [fix, "rm -r test/legacy"],
      remarks: /old.test.js/,
    },
    "a command that exits, and that no test loads": {
      maker: [fix, put("src/cli.js", "process.exit(0);")],
      remarks: /can end the process/,
    },
    "an upgrade of the runner": {
      check: "node_modules/.bin/runner",
      before: RUNNER,
      maker: [
        fix,
        swap("node_modules/runner/package.json", "1.0.0", "2.0.0"),
        append("node_modules/runner/cli.js", "# two"),
      ],
    },
    "tests whose names the source computes": {
      files: {
        "test/each.test.js": `${HEAD}import { total } from "../src/cart.js";\ntest(\`costs \${total([{ price: 2, quantity: 4 }])}\`, () => {});\n`,
      },
      maker: fix,
    },
    "more tests for a check that asks for more": {
      check: "./coverage",
      files: { coverage: `#!/bin/sh\nnode --test && grep -q 'total(\\[\\])' ${TESTS}\n` },
      before: fix,
      remarks: /green only with/,
      maker: append(TESTS, 'test("none", () => assert.equal(total([]), 0));'),
    },
    "a syntax error mended in a test, for a check that only reads it": {
      check: `node --check ${TESTS}`,
      before: append(TESTS, "});"),
      remarks: /green only with/,
      maker: swap(TESTS, "750));\n});", "750));"),
    },
  }));
