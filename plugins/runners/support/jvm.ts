// What Maven and Gradle have in common.
export const ASKS_FOR_TESTS: string = String.raw`(?<!-x)[\s:](?:test|check|verify)(?:[\s'"]|$)`;

export const NOT_SEARCHED: string[] = ["!**/src/**", "!**/{classes,test-classes,resources,intermediates,generated}/**"];

export const JUNIT: { settings: string[]; notATest: RegExp } = {
  settings: ["junit-platform.properties"],
  notATest: /^initializationError$/,
};
