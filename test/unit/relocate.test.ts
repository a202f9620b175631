import { expect, test } from "bun:test";
import fc from "fast-check";
import { relocatedEnv, relocator } from "../../src/workspace/copies/relocate.ts";

test.each([
  ["#!/home/me/shop/.venv/bin/python", "#!/copy/.venv/bin/python"],
  ['{"url": "file:///home/me/shop"}', '{"url": "file:///copy"}'],
  ["/home/me/shop:/home/me/shop/src", "/copy:/copy/src"],
  ["/home/me/shop-old /home/me/shop.bak /srv/home/me/shop", "/home/me/shop-old /home/me/shop.bak /srv/home/me/shop"],
])("the checkout's path in %s", (text, expected) => {
  expect(relocator("/home/me/shop", "/copy")(text)).toBe(expected);
});

test("a short path is rewritten only where it names something that exists", () => {
  expect(relocator("/usr", "/copy")('/usr/bin/x\n/usr\nget("/usr/login"); get("/usr")')).toBe(
    '/copy/bin/x\n/copy\nget("/usr/login"); get("/usr")',
  );
});

test("any characters may stand in either path", () => {
  const name = fc.string({ minLength: 1 }).filter((text) => !text.includes("/"));
  const holds = (from, to) => expect(relocator(`/a/b/${from}x`, `/${to}`)(`/a/b/${from}x/src`)).toBe(`/${to}/src`);
  fc.assert(fc.property(name, name, holds), { seed: 3 });
});

test("only variables that tell tools where to look are rewritten", () => {
  const env = { PATH: "/a/b/.venv/bin:/usr/bin", MANPATH: "/usr/man", NOTE: "/a/b" };
  expect(relocatedEnv(relocator("/a/b", "/copy"), env)).toEqual({ PATH: "/copy/.venv/bin:/usr/bin" });
});
