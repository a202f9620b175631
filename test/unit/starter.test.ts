import { expect, test } from "bun:test";
import { echoFilter } from "../../src/system/processes/starter.ts";

test("under npm a SIGINT right after another is the same Ctrl-C, and a later one is not", () => {
  const isEcho = echoFilter({ npm_lifecycle_event: "npx" });
  const seen = [isEcho("SIGINT", 0), isEcho("SIGINT", 20), isEcho("SIGTERM", 30), isEcho("SIGINT", 900)];
  expect(seen).toEqual([false, true, false, false]);
});

test("without npm every SIGINT counts", () => {
  const isEcho = echoFilter({});
  expect([isEcho("SIGINT", 0), isEcho("SIGINT", 1)]).toEqual([false, false]);
});
