import { expect, test } from "bun:test";
import fc from "fast-check";
import { withServer } from "../../src/mcp/register.ts";
import { parseSettings } from "../../src/mcp/settings.ts";

const ENTRY = { command: "C:\\a b", args: ["$&"] };

function expectOnlyInsertion(file, before) {
  const after = withServer(file, before, "servers", "notes", ENTRY);
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  expect(after.endsWith(before.slice(same))).toBe(true);
  const [old, now] = [before, after].map((text) => parseSettings(file, text.replace(/^\uFEFF/, "")));
  expect(now).toEqual({ ...old, servers: { ...old.servers, notes: ENTRY } });
  expect(withServer(file, after, "servers", "notes", ENTRY)).toBe(after);
}

test("JSONC only gains text, whatever its layout", async () => {
  const shapes = ["~", "~{~}~", '\uFEFF{~"a":~1~,~}', '{~"servers"~:~{~}~}', '{~"servers":{~"x":{}~,~}~,"b":[1]}~'];
  const gap = fc.constantFrom("", " ", "\n\t", "\r\n  ", " // note }\n", "/* { */");
  const layout = fc.property(fc.constantFrom(...shapes), fc.array(gap, { minLength: 6 }), (shape, gaps) => {
    const left = [...gaps];
    expectOnlyInsertion(
      "a.json",
      shape.replaceAll("~", () => left.pop()),
    );
  });
  await fc.assert(layout, { seed: 7, numRuns: 400 });
});

test.each(["", "a = 1 # note", '\uFEFF# top\r\n[servers.x]\r\ncommand = "x"\r\n[other]\r\n'])(
  "TOML only gains text: %j",
  (text) => expectOnlyInsertion("a.toml", text),
);

test.each([
  ["a.toml", "servers = { x = {} }", "inline"],
  ["a.json", '{"servers": {}, "servers": {}}', "twice"],
  ["a.json", '{"servers": []}', "not an object"],
  ["a.json", '{"servers": {"notes": {}}}', "another server"],
  ["a.json", '{\n"servers" {}}', "line 2"],
])("refuses %s %j", (file, text, cause) =>
  expect(() => withServer(file, text, "servers", "notes", ENTRY)).toThrow(cause),
);
