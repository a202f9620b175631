import type { Detector } from "proofloop/sdk";
import { declare } from "./support/declare.ts";

const BUILD = "cmake -S . -B build && cmake --build build";

const TEST_OPTION = /(^|_)(BUILD|ENABLE|WITH)_?(UNIT_?)?TEST(S|ING)?$|^(?!DISABLE|NO|SKIP|WITHOUT)[A-Z\d]+_TESTS?$/i;

export const cmake: Detector = declare({
  name: "cmake",
  files: ["CMakeLists.txt"],
  async rules(project) {
    // Tests are often behind an option that is off, and ctest then passes with none.
    const options = (await project.text("CMakeLists.txt")).matchAll(
      /^[ \t]*(?:cmake_dependent_)?option *\(\s*(\w{1,80})(?:\s+"[^"]{0,300}")?(?:\s+(?:OFF|FALSE|NO|0)\b|\s*\))/gim,
    );
    const flags = [...options].flatMap(([, name = ""]) => (TEST_OPTION.test(name) ? ` -D${name}=ON` : []));
    const command = `${BUILD.replace(" &&", `${flags[0] ?? ""} &&`)} && ctest --test-dir build`;
    const enabled = /^[ \t]*(enable_testing|include *\( *CTest|add_test)/im;
    // A folder of tests may hold a program that CTest is never told of.
    const isEnabled = enabled.test(await project.text("CMakeLists.txt"));
    const says = isEnabled ? enabled : /^[ \t]*add_subdirectory *\( *tests?\b/im;
    return [
      { command, kind: "test", confidence: isEnabled ? 0.6 : 0.5, says },
      { command: BUILD, kind: "build", confidence: 0.4 },
    ];
  },
});
