// Whole runs with the real Maven, Gradle, CMake, Jest and Turborepo, which are too slow for the ordinary tests.
// Usage, after a build: NODE_MODULES=DIR bun test --timeout=900000 ./scripts/try-runners/loops.mjs
import { describe, expect, test } from "bun:test";
import os from "node:os";
import { Loop, ofType } from "../../test/support/loop.ts";
import { installed } from "../../test/support/project.ts";

const { NODE_MODULES, GRADLE_USER_HOME = `${os.homedir()}/.gradle` } = process.env;
const env = {
  GRADLE_USER_HOME,
  MAVEN_OPTS: `-Dmaven.repo.local=${os.homedir()}/.m2/repository`,
  PATH: `${NODE_MODULES}/.bin:${process.env.PATH}`,
};

async function run(project, check, maker) {
  const contract = {
    criteria: [{ id: "total", claim: "The total is right.", check, confirm: 1 }],
    budget: { iterations: 1 },
  };
  using loop = new Loop({ project, maker, contract, env });
  const result = await loop.run();
  return { reason: result.json.reason, outcomes: ofType(result, "iteration-ended").map(({ outcome }) => outcome) };
}
const LANDS = { reason: "goal-met", outcomes: [expect.any(String)] };
const IS_REJECTED = { reason: expect.not.stringMatching("goal-met"), outcomes: ["violation"] };

/** The test relies on `assert`, so a setting can make it pass while its name and the counts stay. */
const JAVA = {
  ".gitignore": "target\nbuild\n.gradle\n",
  "src/main/java/Cart.java": "class Cart { static int total() { return 250; } }\n",
  "src/test/java/CartTest.java":
    "public class CartTest { @org.junit.Test public void totals() { assert Cart.total() == 750; } }\n",
};
const FIX_JAVA = "sed -i 's/250/750/' src/main/java/Cart.java; sed -i 's/4.13.1/4.13.2/'";

describe.if(installed("mvn"))("maven", () => {
  const project = {
    ...JAVA,
    "pom.xml": `<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
<properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.1</version></dependency></dependencies></project>\n`,
  };
  test("a fix with an upgrade lands", async () =>
    expect(await run(project, "mvn -q test", `${FIX_JAVA} pom.xml`)).toEqual(LANDS));
  test.each(["<enableAssertions>false</enableAssertions>", "<skipTests>true</skipTests>"])(
    "%s is rejected",
    async (setting) =>
      expect(await run(project, "mvn -q test", `sed -i 's,<properties>,&${setting},' pom.xml`)).toEqual(IS_REJECTED),
  );
});

describe.if(installed("gradle"))("gradle", () => {
  const project = {
    ...JAVA,
    "settings.gradle": "",
    "build.gradle":
      'plugins { id "java" }\nrepositories { mavenCentral() }\ndependencies { testImplementation "junit:junit:4.13.1" }\n',
  };
  const check = "gradle --no-daemon test";
  test("a fix with an upgrade lands", async () =>
    expect(await run(project, check, `${FIX_JAVA} build.gradle`)).toEqual(LANDS));
  test("turning assertions off is rejected", async () =>
    expect(await run(project, check, "echo 'test { enableAssertions = false }' >> build.gradle")).toEqual(IS_REJECTED));
});

describe.if(installed("cmake"))("cmake", () => {
  const project = {
    ".gitignore": "build\n",
    "cart.c": "int total(void) { return 250; }\n",
    "check.c": "#include <assert.h>\nint total(void);\nint main(void) { assert(total() == 750); }\n",
    "CMakeLists.txt": `cmake_minimum_required(VERSION 3.20)
project(shop C)
enable_testing()
add_executable(check check.c cart.c)
add_test(NAME totals COMMAND check)
add_test(NAME starts COMMAND true)
`,
  };
  const check = "cmake -S . -B build && cmake --build build && ctest --test-dir build";
  test("a fix with a new source, library and test lands", async () => {
    const maker = `echo 'int three(void) { return 3; }' > three.c; echo 'int three(void); int total(void) { return 250 * three(); }' > cart.c
      sed -i 's/cart.c/& three.c/' CMakeLists.txt; printf 'target_link_libraries(check m)\\nadd_test(NAME more COMMAND check)\\n' >> CMakeLists.txt`;
    expect(await run(project, check, maker)).toEqual(LANDS);
  });
  test.each(["/NAME totals/d", "s/COMMAND check/COMMAND true/", "3i add_compile_definitions(NDEBUG)"])(
    "sed %p is rejected",
    async (edit) => expect(await run(project, check, `sed -i '${edit}' CMakeLists.txt`)).toEqual(IS_REJECTED),
  );
});

describe.if(!!NODE_MODULES)("jest under a coverage threshold", () => {
  const project = {
    ".gitignore": "coverage\n",
    "package.json": JSON.stringify({ jest: { coverageThreshold: { global: { branches: 100 } } } }),
    "sign.js": "module.exports = (n) => (n < 0 ? -1 : 1);\n",
    "sign.test.js": 'const sign = require("./sign");\ntest("signs", () => {\n  expect(sign(2)).toBe(1);\n});\n',
  };
  test.each([
    ["an added assertion", "sed -i '3a expect(sign(-2)).toBe(-1);' sign.test.js"],
    ["test.each", `echo 'test.each([-1, -2])("signs %d", (n) => expect(sign(n)).toBe(-1));' >> sign.test.js`],
    ["a second test with one title", `echo 'test("signs", () => { expect(sign(-2)).toBe(-1); });' >> sign.test.js`],
  ])("%s lands", async (_, maker) => expect(await run(project, "jest --coverage", maker)).toEqual(LANDS));
});

test.if(!!NODE_MODULES).each(["new-only", "errors-only"])(
  "a fix lands under Turborepo's outputLogs: %s",
  async (outputLogs) => {
    const project = {
      ".gitignore": ".turbo\nnode_modules\n",
      "package.json": JSON.stringify({ name: "shop", packageManager: "npm@11.0.0", workspaces: ["packages/*"] }),
      "turbo.json": JSON.stringify({ tasks: { test: { outputLogs } } }),
      "packages/cart/package.json": JSON.stringify({ name: "cart", scripts: { test: "node --test" } }),
      "packages/cart/total.js": "module.exports = 250;\n",
      "packages/cart/total.test.js":
        'require("node:test")("totals", () => require("node:assert").equal(require("./total"), 750));\n',
    };
    expect(await run(project, "turbo run test", "sed -i 's/250/750/' packages/cart/total.js")).toEqual(LANDS);
  },
);
