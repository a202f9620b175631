import type { Detector } from "proofloop/sdk";
import { declare } from "./support/declare.ts";

export const gradle: Detector = declare({
  name: "gradle",
  files: ["{build,settings}.gradle{.kts,}"],
  async rules(project) {
    const program = (await project.exists("gradlew")) ? "./gradlew" : "gradle";
    // `check` exists in every kind of build, while a multiplatform one has no `test`.
    return [
      { command: `${program} check`, kind: "all", confidence: 0.7 },
      { command: `${program} test`, kind: "test", confidence: 0.68, given: ["{,*/,*/*/}src/test/*/**/*"] },
    ];
  },
});
