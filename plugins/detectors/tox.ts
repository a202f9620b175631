import type { Detector, Mention } from "proofloop/sdk";
import { citeAny } from "./support/cite.ts";
import { prefixFor } from "./support/python.ts";

/** The value of a key in `[testenv]`, with the line that it starts on. */
function setting(text: string, key: string): { value: string; line: number } | undefined {
  const lines = text.split("\n");
  const start = lines.indexOf("[testenv]");
  const at = lines.findIndex((line, index) => index > start && (line.startsWith("[") || line.split(/ *=/)[0] === key));
  if (start < 0 || !lines[at]?.startsWith(key)) return undefined;
  const end = lines.findIndex((line, index) => index > at && /^[^\s#]/.test(line));
  const value = lines.slice(at, end < 0 ? undefined : end).join("\n");
  return { value: value.replace(/^\w+ *=/, ""), line: at + 1 };
}

export const tox: Detector = {
  name: "tox",
  files: ["{tox.ini,tox.toml,pyproject.toml,setup.cfg}"],
  async detect(project) {
    const source = await citeAny(project, project.matches, /^\[(testenv|(tool\.tox\.)?env_run_base|tool\.tox)\]/m);
    if (!source) return { checks: [] };
    const text = await project.text(source.file);
    const commands = setting(text, "commands");
    const mentions: Mention[] = commands
      ? [
          {
            script: commands.value
              .replaceAll("{envpython}", "python")
              .replace(/\{posargs:?([^{}]*)\}/g, "$1")
              .replace(/\{[^{}]*\}/g, "$SETTING"),
            source: { file: source.file, line: commands.line },
            confidence: 0.3,
          },
        ]
      : [];
    // `-e py` is the default environment on the Python at hand; the whole list needs every version. It lacks the
    // commands and dependencies that only other environments get, as in `django52: Django>=5.2`.
    const runsNothing = commands?.value.split("\n").every((line) => /^\s*($|#|[\w{},.!-]+: )/.test(line));
    const lacks =
      runsNothing ||
      ["deps", "dependency_groups"].some((key) => /^[ \t]*(?!py)[a-z]+\d+: /m.test(setting(text, key)?.value ?? ""));
    const command = (await prefixFor("tox", project)) + (lacks ? "tox" : "tox -e py");
    return {
      checks: [{ command, kind: "test", confidence: lacks ? 0.41 : 0.55, source }],
      mentions,
    };
  },
};
