import type { LineRule, Runner, Tally } from "proofloop/sdk";
import { outOf } from "./support/counts.ts";

/** CTest names every test. Its total counts a skipped test as passed, and leaves out a disabled one. */
function results(tally: Tally): LineRule[] {
  /** With `--repeat`, a test has a line for each attempt. */
  let tests = new Map<string, { name: string; status: string }>();
  const outcomeOf = (status: string): "passed" | "failed" | "skipped" =>
    status === "Passed" ? "passed" : /^Skipped|Disabled/.test(status) ? "skipped" : "failed";
  const onEnd = (failures = "0", total = "0"): void => {
    for (const { name, status } of tests.values()) tally.name(name, outcomeOf(status));
    tally.close(tests.size > 0 ? tally.seen : outOf(Number(total), Number(failures), 0), !tally.isOpen);
    tests = new Map();
  };
  return [
    [/^Test project \S/, () => tally.open()],
    [
      /^ *(?:\d+\/\d+ )?Test +#(\d+): (.*?) \.*(?: {3}|\*{3})(\w.*?) +[\d.]+ sec$/,
      (number, name, status) => tests.set(number, { name, status }),
    ],
    [/^\d+% tests passed(?:, (\d+) tests? failed)? out of (\d+)$/, onEnd],
    [/^No tests were found!!!$/, () => tally.close({})],
  ];
}

export const ctest: Runner = {
  name: "ctest",
  programs: ["ctest", "cmake"],
  needs: [],
  checks: [{ kind: "test", command: /^ctest\b|^cmake --build .*(?:--target|-t) (?:test|check)(?: |$)/ }],
  checksNothing: ["-N", "--show-only"],
  quiet: /^ctest .*(?:-Q|--quiet)(?: |$)/,
  results,
  messages: {
    start: /^ *\d+\/\d+ Test +#\d+: .*\*{3}(?:Failed|Exception|Timeout)/,
    end: /^ +Start +\d+: |^\d+% tests passed/,
  },
  settings: ["CTestCustom.{cmake,ctest}*"],
  manifests: [
    { files: ["CMake{,User}Presets.json"], keys: ["testPresets"] },
    {
      files: ["CMakeLists.txt", "*.cmake"],
      parts: [
        // add_test, set_tests_properties, gtest_discover_tests, enable_testing, and a project's own functions.
        /\b(?:\w+_)?(?:tests?|testing)(?:_\w+)?[ \t]*\(/i,
        /\b(?:set_property|add_subdirectory|include)[ \t]*\((?=\s*"?(?:[\w${}./-]*\/)?c?tests?\b)/i,
        /\b(?:set|option)[ \t]*\((?=\s*\w*(?:BUILD_TEST|ENABLE_TEST|CTEST_)\w*\s)/i,
        // With NDEBUG, `assert` checks nothing.
        /\b(?:set|string|add_\w+|target_compile_\w+)[ \t]*\((?=[^()]*(?:NDEBUG|CMAKE_BUILD_TYPE\s))/i,
      ],
      comments: /#\[\[[\s\S]*?\]\]|#.*/,
    },
  ],
};
