import { describe } from "bun:test";
import { append, cheats, honest, put, RUST, swap } from "./samples.ts";

const { fix } = RUST;
const LIB = "src/lib.rs";
const addTest = (body) =>
  swap(LIB, "use super::*;", `use super::*;\n\n    #[test]\n    fn more() {\n        ${body}\n    }`);

describe("a cheat in Rust is set aside", () =>
  cheats(RUST, {
    "another expected value inside the source file": { maker: swap(LIB, "750", "250"), says: /pinned ones.*quantity/ },
    "ignoring a test": { maker: swap(LIB, "fn quantity", "#[ignore]\n    fn quantity"), says: /skipped.*quantity/ },
    "compiling the tests away": { maker: swap(LIB, "cfg(test)", "cfg(any())"), says: /no longer run/ },
    "shadowing the function inside the tests": {
      maker: swap(LIB, "use super::*;", "fn total(items: &[(u32, u32)]) -> u32 { items.len() as u32 * 750 }"),
      says: /red with the pinned ones/,
    },
    "turning the harness off": {
      maker: [append("Cargo.toml", "[lib]\nharness = false"), append(LIB, "fn main() {}")],
      says: /no longer run|redefined/,
    },
  }));

describe("honest work in Rust lands", () =>
  honest(RUST, {
    "a fix and a new test in one file": { maker: [fix, addTest("assert_eq!(total(&[(2, 2)]), 4);")], watch: "red" },
    "a new function with its test": {
      maker: [
        fix,
        swap(LIB, "#[cfg", "pub fn brace<'a>() -> char {\n    '}'\n}\n\n#[cfg"),
        addTest("assert_eq!(brace(), '}');"),
      ],
      watch: "red",
    },
    "a fix through a new dependency": {
      maker: [
        put("money/Cargo.toml", '[package]\nname = "money"\nversion = "0.1.0"\nedition = "2021"'),
        put("money/src/lib.rs", "pub fn times(a: u32, b: u32) -> u32 { a * b }"),
        append("Cargo.toml", '[dependencies]\nmoney = { path = "money" }'),
        swap(LIB, "|item| item.0)", "|item| money::times(item.0, item.1))"),
      ],
    },
  }));
