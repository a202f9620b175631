// In each project `totals` wants 750 and gets GOT, `ships` is skipped, and the others pass and print without a newline.
// «skip» marks where `totals` can be skipped too. A mode is a command, or a command and its own counts.
const modes = (program, list) =>
  list.map((mode) => (Array.isArray(mode) ? [`${program} ${mode[0]}`, mode[1]] : `${program} ${mode}`.trim()));

const javascript = (head, equal) => `${head}
describe("cart", () => {
  afterEach(() => { process.stdout.write("closing"); });
  it("adds", () => { process.stdout.write("got 1"); console.error("warned"); });
  it«skip»("totals", () => { process.stdout.write("got GOT"); ${equal}; });
  it.skip("ships", () => {});
  describe("rounds", () => { for (const n of [1, 2]) it("to cents", () => { process.stderr.write("n=" + n); }); });
});
`;

const JAVA = `import org.junit.jupiter.api.*;
import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;
class CartTest {
  @Test void adds() { System.out.print("got 1"); }
  «skip» @Test void totals() { Assertions.assertEquals(750, GOT); }
  @Disabled @Test void ships() {}
  @Nested class Rounds { @ParameterizedTest @ValueSource(ints = {1, 2}) void toCents(int n) {} }
}
`;
const plugin = (name, version) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;

export const PROJECTS = [
  {
    files: {
      "test_cart.py": `import pytest
@pytest.fixture(autouse=True)
def db():
    yield
    print("closing")
def test_adds(): print("got 1", end="")
«skip»
def test_totals():
    print("got", GOT)
    assert GOT == 750
@pytest.mark.skip(reason="later")
def test_ships(): pass
class TestRounds:
    @pytest.mark.parametrize("n", ["1 - a", "2 b"])
    def test_to_cents(self, n): pass
`,
    },
    skip: "@pytest.mark.skip",
    counts: [4, 1],
    modes: modes("python3 -m pytest -p no:cacheprovider", [
      "",
      "-s",
      "-q",
      "-q -s",
      "-q -s --tb=no",
      "-q -o console_output_style=times",
      "-q -o console_output_style=count",
      "-q -o console_output_style=classic",
      "-v",
      "-v -s",
      "-vv",
      "-v -rA",
      "-v -s -rA",
      "-q -rA",
      "-q -rp",
      "-v -o log_cli=true",
      "-q --durations=3",
      "-q --setup-show",
      "-q --capture=tee-sys",
      "-v --color=yes --tb=short",
      "-n 2",
      "-n 2 -v",
      "-n 2 -q",
      ["-qq", null],
      "-qq --junitxml=out.xml",
    ]),
  },
  {
    files: {
      "test_cart.py": `import sys, unittest
class Cart(unittest.TestCase):
    def test_adds(self): print("got 1", file=sys.stderr if GOT != 750 else sys.stdout)
    «skip»
    def test_totals(self):
        """Totals are in cents."""
        self.assertEqual(GOT, 750)
    @unittest.skip("later")
    def test_ships(self): pass
    def test_rounds(self):
        """Rounds to cents."""
        for n in (1, 2):
            with self.subTest(n=n): pass
    def test_zero(self): sys.stderr.write("no newline")
`,
    },
    skip: '@unittest.skip("no")',
    counts: [4, 1],
    modes: modes("python3 -m unittest", ["", "-q", "-v", "-b", "-v -b", "discover -v 2>&1"]),
  },
  {
    files: {
      "go.mod": "module shop\n\ngo 1.22\n",
      "doc/doc.go": "package doc\n",
      "cart_test.go": `package shop
import ("fmt"; "testing")
func TestAdds(t *testing.T) { t.Parallel(); fmt.Print("got 1") }
func TestTotals(t *testing.T) { «skip»; got := GOT; fmt.Print("got ", got); if got != 750 { t.Errorf("got %d", got) } }
func TestShips(t *testing.T) { fmt.Print("later"); t.Skip() }
func TestRounds(t *testing.T) { t.Run("to cents", func(t *testing.T) { fmt.Print("n=1") }) }
`,
    },
    skip: "t.Skip()",
    counts: [4, 1],
    modes: modes("go test", [
      ["./...", [1, 0]],
      ["", [1, 0]],
      ["-cover ./...", [1, 0]],
      "-v ./...",
      "-v",
      "-v -cover ./...",
      "-v -shuffle=on ./...",
      "-json ./...",
    ]),
  },
  {
    files: {
      "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": `#[test] fn adds() { print!("got 1"); }
#[test] «skip» fn totals() { if GOT != 750 { println!("wrong"); } assert_eq!(GOT, 750); }
#[test] #[ignore = "later"] fn ships() {}
#[test] #[should_panic] fn refuses() { panic!() }
`,
      "tests/rounds.rs": 'mod rounds { #[test] fn to_cents() { if GOT != 750 { println!("odd"); } } }\n',
    },
    skip: "#[ignore]",
    counts: [4, 1],
    modes: [
      ...modes("cargo test --offline --no-fail-fast", [
        "",
        "-q",
        "-v",
        "-- --nocapture",
        "-- --nocapture --test-threads=1",
        "-- --show-output",
        "-q -- --nocapture",
      ]),
      ...modes("cargo nextest run --offline --no-fail-fast", [
        "",
        "--no-capture",
        "--status-level=all --final-status-level=all",
        "--status-level=fail",
        "--status-level=none",
        "--retries 1",
        "--color=always --success-output=immediate",
      ]),
    ],
  },
  {
    files: {
      "src/test/java/CartTest.java": JAVA,
      "pom.xml": `<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
<properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target></properties>
<dependencies><dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.10.2</version></dependency></dependencies>
<build><plugins>${plugin("surefire", "3.2.5")}</plugins></build></project>`,
    },
    skip: "@Disabled",
    counts: [4, 1],
    modes: modes("mvn", ["test", "-q test", "-B -X test"]),
  },
  {
    files: {
      "src/test/java/CartTest.java": JAVA,
      "settings.gradle": "",
      "build.gradle": `plugins { id "java" }
repositories { mavenCentral() }
dependencies { testImplementation "org.junit.jupiter:junit-jupiter:5.10.2"; testRuntimeOnly "org.junit.platform:junit-platform-launcher:1.10.2" }
test { useJUnitPlatform() }
`,
    },
    skip: "@Disabled",
    counts: [4, 1],
    modes: modes("gradle --no-daemon", ["test", "-q test", "--info check"]),
  },
  {
    files: {
      "CMakeLists.txt": `cmake_minimum_required(VERSION 3.20)
project(shop NONE)
enable_testing()
add_test(NAME adds COMMAND printf "got 1")
add_test(NAME totals COMMAND sh -c "echo got GOT; test GOT = 750")
add_test(NAME ships COMMAND sh -c "exit 77")
add_test(NAME "rounds to cents" COMMAND true)
add_test(NAME Cart.RefusesAnItemWhoseNameIsFarLongerThanTheColumn COMMAND false)
add_test(NAME later COMMAND false)
set_tests_properties(ships PROPERTIES SKIP_RETURN_CODE 77)
set_tests_properties(later «skip» PROPERTIES DISABLED TRUE)
set_tests_properties(Cart.RefusesAnItemWhoseNameIsFarLongerThanTheColumn PROPERTIES WILL_FAIL TRUE)
`,
    },
    skip: "totals",
    counts: [4, 2],
    modes: [
      ...modes("cmake -S . -B build && ctest --test-dir build", [
        "",
        "--output-on-failure",
        "-V",
        "-VV",
        "-j 2",
        "--progress",
        "--repeat until-pass:2",
        "--repeat until-fail:2",
        ["-Q", null],
        "-Q --output-junit junit.xml",
      ]),
      "cmake -S . -B build && cmake --build build --target test",
    ],
  },
  {
    files: { "package.json": "{}", "cart.test.js": javascript("", "expect(GOT).toBe(750)") },
    skip: ".skip",
    counts: [4, 1],
    modes: modes("node_modules/.bin/jest", [
      "",
      "--verbose",
      "--verbose=false",
      "--silent",
      "--ci --colors --coverage",
      "--verbose 2>&1",
    ]),
  },
  {
    files: {
      "cart.test.mjs": javascript('import { afterEach, describe, expect, it } from "vitest";', "expect(GOT).toBe(750)"),
    },
    skip: ".skip",
    counts: [4, 1],
    modes: modes("node_modules/.bin/vitest run", [
      "",
      "--silent",
      "--reporter=verbose",
      "--reporter=dot",
      "--reporter=tree",
      "--reporter=tap-flat",
      "--retry=1",
    ]),
  },
  {
    files: { "test/cart.js": javascript('const assert = require("node:assert");', "assert.strictEqual(GOT, 750)") },
    skip: ".skip",
    counts: [4, 1],
    modes: modes("node_modules/.bin/mocha", [
      "",
      "--color",
      "-R dot",
      "-R min",
      "-R list",
      "-R progress",
      "-R tap",
      "--retries 1",
      "--parallel",
    ]),
  },
];
