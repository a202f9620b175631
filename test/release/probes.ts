// Small uses of the runtime's APIs. Run in a plugin, each must give what it gives in the whole of Bun.
import { execFileSync } from "node:child_process";
import crypto from "node:crypto";
import fs from "node:fs";
import http from "node:http";
import { builtinModules, createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { DatabaseSync } from "node:sqlite";
import vm from "node:vm";
import { Worker } from "node:worker_threads";
import zlib from "node:zlib";
import { z } from "zod";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const ADD_WASM = "AGFzbQEAAAABBwFgAn9/AX8DAgEABwcBA2FkZAAACgkBBwAgACABags=";

/** The probes, which may write files in `folder`. */
function probes(folder) {
  const file = (name, text) => {
    fs.writeFileSync(path.join(folder, name), text);
    return path.join(folder, name);
  };
  const load = async (name, text) => (await import(file(name, text))).default;
  return {
    modules: () =>
      Promise.all(
        builtinModules
          .filter((name) => !name.startsWith("_"))
          .map(async (name) => [name, Object.keys(await import(name)).length > 0]),
      ),
    packages: () => [z.string().safeParse(1).success, createRequire(import.meta.url)("yaml").parse("a: [1]")],
    loaders: () =>
      Promise.all([load("a.ts", "enum A { B }; export default A;"), load("a.yaml", "a: 1"), load("a.toml", "a = 1")]),
    childProcess: () => execFileSync("git", ["hash-object", "--stdin"], { input: "a", encoding: "utf8" }),
    crypto() {
      const { publicKey, privateKey } = crypto.generateKeyPairSync("ed25519");
      const signed = crypto.verify(null, Buffer.from("a"), publicKey, crypto.sign(null, Buffer.from("a"), privateKey));
      return [signed, crypto.scryptSync("a", "b", 8).toString("hex")];
    },
    webCrypto: async () => Buffer.from(await crypto.subtle.digest("SHA-384", new Uint8Array(1))).toString("hex"),
    zlib: () => [zlib.brotliCompressSync, zlib.zstdCompressSync, zlib.deflateSync].map((pack) => pack("aaaa")),
    streams: async () => [
      ...(await new Response(new Blob(["a"]).stream().pipeThrough(new CompressionStream("deflate"))).bytes()),
    ],
    sqlite: async () => [
      new DatabaseSync(":memory:").prepare("select 1 a").get(),
      await new Bun.SQL(":memory:")`select 2`,
    ],
    evaluation: () => [vm.runInNewContext("1 + 1"), new Function("return 3")()],
    worker: () =>
      new Promise((done, fail) => new Worker(file("w.ts", "postMessage(7)")).on("message", done).on("error", fail)),
    wasm: async () => (await WebAssembly.instantiate(Buffer.from(ADD_WASM, "base64"))).instance.exports.add(2, 3),
    async http() {
      const server = http.createServer((_, response) => response.end("served"));
      await new Promise((done) => server.listen(0, "127.0.0.1", done));
      const text = await (await fetch(`http://127.0.0.1:${server.address().port}`)).text();
      server.close();
      return text;
    },
    async webSocket() {
      using server = Bun.serve({
        hostname: "127.0.0.1",
        port: 0,
        fetch: (request, server) => void server.upgrade(request),
        websocket: { open: (socket) => socket.send("open"), message() {} },
      });
      return await new Promise((done) =>
        new WebSocket(`ws://127.0.0.1:${server.port}`).addEventListener("message", ({ data }) => done(data)),
      );
    },
    locales: () => [
      new Intl.DateTimeFormat("ja", { dateStyle: "full", timeZone: "Asia/Tokyo" }).format(0),
      new Intl.NumberFormat("hi").format(1e7),
      [...new Intl.Segmenter("th", { granularity: "word" }).segment("สวัสดีครับ")].length,
      new TextDecoder("shift_jis").decode(new Uint8Array([0x82, 0xa0])),
      Temporal.PlainDate.from("2020-01-01").dayOfWeek,
    ],
    web: () => [
      new URLPattern({ pathname: "/:id" }).exec({ pathname: "/7" }).pathname.groups,
      new HTMLRewriter().on("a", { element: (element) => void element.remove() }).transform("<a></a>b"),
    ],
    formats: () => [
      Bun.YAML.parse("a: 1"),
      Bun.TOML.parse("a = 1"),
      Bun.JSON5.parse("{a: 1}"),
      Bun.markdown.html("# a"),
    ],
    helpers: async () => [
      Bun.semver.satisfies("1.2.0", "^1"),
      new Bun.Glob("*.ts").match("a.ts"),
      Bun.color("red", "hex"),
      Bun.hash.crc32("a"),
      await Bun.password.verify("a", await Bun.password.hash("a", { algorithm: "bcrypt", cost: 4 })),
      (await new Bun.Archive({ a: "b" }).bytes()).length,
      (await new Bun.Image(Buffer.from(PIXEL, "base64")).resize(2, 2).webp().bytes()).length,
    ],
    shell: () => Bun.$`echo a && echo b`.text(),
    async bundler() {
      const { outputs } = await Bun.build({ entrypoints: [file("b.ts", "console.log(1 as number)")], minify: true });
      return [await outputs[0].text(), new Bun.Transpiler({ loader: "ts" }).scanImports('import "a"')];
    },
    async nativeCode() {
      const { dlopen } = await import("bun:ffi");
      const library = { linux: "libc.so.6", darwin: "libc.dylib", win32: "msvcrt.dll" }[process.platform];
      return dlopen(library, { abs: { args: ["int"], returns: "int" } }).symbols.abs(-3);
    },
  };
}

/** What each probe gave, as JSON. Throws if one throws. */
export async function probe() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "proofloop-probes-"));
  const results = {};
  try {
    for (const [name, run] of Object.entries(probes(folder))) results[name] = await run();
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
  return JSON.stringify(results);
}
