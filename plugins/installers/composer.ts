import type { Ecosystem, Installer } from "proofloop/sdk";
import { liesBeside, nearestWith, parsed, valuesAt } from "./support/lookup.ts";
import { ifLocked } from "./support/shortfalls.ts";

/** The autoloader is written by the install, so its settings count too. */
const DEPENDENCY_KEYS = "require require-dev conflict replace provide repositories autoload autoload-dev";

const installer: Installer = {
  name: "Composer",
  locks: ["composer.lock"],
  commands: (_, frozen) =>
    frozen ? ["composer install --no-interaction"] : ["composer update --no-interaction", "rm -f composer.lock"],
};

export const composer: Ecosystem = {
  manifests: [
    { pattern: /(^|\/)composer\.json$/, dependencies: (text) => valuesAt(parsed(JSON.parse, text), DEPENDENCY_KEYS) },
  ],
  installers: [installer],
  shortfalls: ifLocked({
    lock: "composer.lock",
    fix: "composer install",
    home: "vendor",
    stamps: ["vendor/composer/installed.json"],
  }),
  rootOf: (path, files) => nearestWith(files, path, "vendor/autoload.php") ?? nearestWith(files, path, "composer.lock"),
  installsInto: (path, files) => liesBeside(files, path, "vendor", ["composer.json"]),
};
