import type { Detector } from "proofloop/sdk";
import { declare } from "./support/declare.ts";

const TEST_OPTION =
  /^option\(\s*'((?:(?:build|enable|with)[_-])?(?:unit[_-]?)?test(?:s|ing)?)'[^)]{0,300}?value\s*:\s*(false|'disabled')/m;

export const meson: Detector = declare({
  name: "meson",
  files: ["meson.build"],
  async rules(project) {
    // Tests are often behind an option that is off, and Meson then passes with none.
    const options = await project.first("{meson.options,meson_options.txt}");
    const [, name, off] = (options && TEST_OPTION.exec(await project.text(options))) || [];
    const flag = name ? ` -D${name}=${off === "false" ? "true" : "enabled"}` : "";
    return [
      {
        command: `meson setup build${flag} && meson test -C build`,
        kind: "test",
        confidence: 0.58,
        says: /\btest\(|subdir\('tests?'\)/,
      },
      { command: "meson setup build && meson compile -C build", kind: "build", confidence: 0.4 },
    ];
  },
});
