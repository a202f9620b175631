// Records what real test runners print, as test/fixtures/results/<variant>.yaml. The runners must be on PATH.
// Usage: node scripts/record-results.mjs REGEX [NODE_MODULES]
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { globSync } from "tinyglobby";
import { stringify } from "yaml";
import { PROJECTS } from "../test/fixtures/results/projects.mjs";

const [only = "", modules] = process.argv.slice(2);
const FIXTURES = path.join(import.meta.dirname, "../test/fixtures/results");
const SCENES = { fail: 250, again: 250, other: 500, pass: 750, none: 750 };
const env = {
  PATH: process.env.PATH,
  HOME: process.env.HOME,
  RUSTUP_HOME: process.env.RUSTUP_HOME,
  LANG: "C.UTF-8",
  PYTHONDONTWRITEBYTECODE: "1",
};

function portable(text, folder) {
  return text
    .replaceAll(folder, "/shop")
    .replace(/(?:\.\.)?(?:\/[\w.-]+)+\/(node_modules|lib\/python[\d.]+)\//g, "/shop/$1/")
    .replace(/ -- \/\S+python[\d.]*/g, "")
    .replace(/ hostname="[^"]*"|<properties>.*?<\/properties>/gs, "")
    .replaceAll(os.homedir(), "~");
}

function record(files, command, got, folder) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text.replaceAll("GOT", got));
  }
  const reports = () =>
    globSync(["**/TEST-*.xml", "junit.xml", "out/*.xml"], { cwd: folder, followSymbolicLinks: false });
  for (const name of reports()) fs.rmSync(path.join(folder, name));
  const { status, stdout, stderr } = spawnSync("sh", ["-c", command], { cwd: folder, env, encoding: "utf8" });
  const written = reports().map((name) => [name, portable(fs.readFileSync(path.join(folder, name), "utf8"), folder)]);
  const output = { stdout: portable(stdout, folder), stderr: portable(stderr, folder) };
  return { command, exit: status, ...output, files: written.length > 0 ? Object.fromEntries(written) : undefined };
}

for (const { files, variants } of PROJECTS) {
  for (const [variant, [command, nothing]] of Object.entries(variants)) {
    if (!new RegExp(only).test(variant)) continue;
    const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "shop-")));
    if (modules) fs.symlinkSync(modules, path.join(folder, "node_modules"));
    const scenes = Object.entries(SCENES)
      .filter(([scene]) => scene !== "none" || nothing)
      .map(([scene, got]) => [scene, record(files, scene === "none" ? `${command} ${nothing}` : command, got, folder)]);
    fs.writeFileSync(path.join(FIXTURES, `${variant}.yaml`), stringify(Object.fromEntries(scenes), { lineWidth: 0 }));
    fs.rmSync(folder, { recursive: true });
    console.log(variant, scenes.map(([scene, { exit }]) => `${scene}=${exit}`).join(" "));
  }
}
