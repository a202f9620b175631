// What Maven and Gradle have in common.
import type { Runner } from "proofloop/sdk";

export const ASKS_FOR_TESTS: string = String.raw`(?<!-x)[\s:](?:test|check|verify)(?:[\s'"]|$)`;

export const NOT_SEARCHED: string[] = ["!**/src/**", "!**/{classes,test-classes,resources,intermediates,generated}/**"];

export const JUNIT: Required<Pick<Runner, "settings" | "notATest" | "source">> = {
  source: { skips: /@Disabled|@Ignore/, annotates: /^@Test$/ },
  settings: ["junit-platform.properties"],
  notATest: /^initializationError$/,
};
