import type { Detector } from "proofloop/sdk";
import { applying } from "./support/declare.ts";
import { json } from "./support/json.ts";
import { at, textsOf } from "./support/tree.ts";
import { quoted } from "./support/words.ts";

/** `@php x` runs x, and any other `@name` runs that script. */
const asShell = (step: string): string =>
  step
    .replace(/^@(php|composer) /, "$1 ")
    .replace(/^@putenv/, "export")
    .replace(/^@/, "composer ");

export const composer: Detector = {
  name: "composer",
  files: ["composer.json"],
  async detect(project) {
    const manifest = await project.read("composer.json", json);
    const tasks = at(manifest, "scripts")
      .entries()
      .map(([name, script, line]) => ({
        name,
        command: `composer ${quoted(name)}`,
        aliases: [`composer run ${name}`, `composer run-script ${name}`],
        runs: textsOf(script).map(asShell).join("\n"),
        source: { file: "composer.json", line },
      }));
    const checks = await applying(project, "composer.json", [
      { command: "vendor/bin/pest", kind: "test", confidence: 0.72, says: /"pestphp\/pest"/ },
      { command: "vendor/bin/simple-phpunit", kind: "test", confidence: 0.64, says: /"symfony\/phpunit-bridge"/ },
      {
        command: "vendor/bin/phpunit",
        kind: "test",
        // Where Composer is not told to install it, the project may start it in another way.
        confidence: /"phpunit\/phpunit"/.test(await project.text("composer.json")) ? 0.65 : 0.4,
        takes: /(-c|--configuration|--bootstrap|--exclude-group)[ =]\S+/,
        given: ["phpunit*.xml*"],
      },
      { command: "vendor/bin/phpstan analyse", kind: "typecheck", confidence: 0.5, given: ["phpstan*.neon*"] },
    ]);
    return { checks, tasks };
  },
};
