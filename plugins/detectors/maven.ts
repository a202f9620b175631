import type { Detector } from "proofloop/sdk";
import { declare } from "./support/declare.ts";

export const maven: Detector = declare({
  name: "maven",
  files: ["pom.xml"],
  async rules(project) {
    const program = (await project.exists("mvnw")) ? "./mvnw" : "mvn";
    return [
      { command: `${program} test`, kind: "test", confidence: 0.7, given: ["{,*/,*/*/}{src/test,test}/*/**/*"] },
      { command: `${program} verify`, kind: "all", confidence: 0.68 },
    ];
  },
});
