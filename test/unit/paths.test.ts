import { expect, test } from "bun:test";
import { isBelow } from "../../src/system/paths.ts";

test.each([
  ["/shop", "/shop/src/cart.ts", true],
  ["/shop/", "/shop/src", true],
  ["/", "/shop", true],
  ["/shop", "/shop/..mirror", true],
  ["/shop", "/shop", false],
  ["/shop", "/shop-old/.npmrc", false],
  ["/shop", "/shop/../other", false],
  ["/shop", "/", false],
])("%s holds %s: %p", (folder, path, wanted) => {
  expect(isBelow(folder, path)).toBe(wanted);
});
