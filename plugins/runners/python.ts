// Python's tools whose results are not read, or are read as another runner's.
import type { Runner } from "proofloop/sdk";
import { CHECK_TASK, formatting, rewriting, TASKS, tools, verb, verbs } from "./support/commands.ts";
import { PYTHON } from "./support/projects.ts";

const tool = (name: string, more: Partial<Runner>): Runner => ({ name, programs: [name], needs: PYTHON, ...more });
const inProject = (key: string): Runner["manifests"] => [{ files: ["pyproject.toml"], keys: [`tool.${key}`] }];
/** An environment that is named after a version of Python runs the tests. */
const VERSION = String.raw`[ ,=](?:py(?:py)?[\d.]*(?:[- ,]|$)|\$)`;

export const python = (): Runner[] => [
  ...tools("test", "nose2 nosetests trial stestr behave", { needs: PYTHON }),
  tool("doctest", { settings: ["doctest.py"] }),
  tool("django", { programs: ["manage.py", "django", "django-admin"], checks: verbs({ test: "test", lint: "check" }) }),
  tool("python", { checks: [], settings: ["setup.cfg", "sitecustomize.py", "usercustomize.py"] }),

  tool("mypy", {
    checks: [{ kind: "typecheck", command: " --install-types", mayFail: true }, { kind: "typecheck" }],
    settings: ["{,.}mypy.ini"],
    manifests: inProject("mypy"),
    source: { silences: "# ?type: ?ignore" },
    leaves: [".mypy_cache"],
  }),
  tool("pyright", {
    checks: [{ kind: "typecheck" }],
    settings: ["pyrightconfig.json"],
    manifests: inProject("pyright"),
  }),
  ...tools("typecheck", "basedpyright pyre pytype", { needs: PYTHON }),
  ...tools("typecheck", "ty pyrefly", { needs: PYTHON, checks: verbs({ typecheck: "check" }) }),

  tool("ruff", {
    checks: [...verbs({ lint: "check" }), ...formatting(verb("format"))],
    unsafe: rewriting(verb("format")),
    settings: ["{,.}ruff.toml"],
    manifests: inProject("ruff"),
    leaves: [".ruff_cache"],
    // Clippy and rustc point at a place in the same way.
    measures: [{ kind: "errors", reads: String.raw`^ *--> \S+:\d+` }],
  }),
  tool("flake8", { checks: [{ kind: "lint" }], settings: [".flake8"], source: { silences: "# ?noqa" } }),
  tool("pylint", { checks: [{ kind: "lint" }], settings: [".pylintrc*"], manifests: inProject("pylint") }),
  tool("black", { checks: formatting(), unsafe: rewriting(), manifests: inProject("black") }),
  tool("isort", { checks: formatting(), unsafe: rewriting() }),
  ...tools("lint", "pyflakes pycodestyle pydocstyle bandit", { needs: PYTHON }),

  tool("tox", {
    needs: ["{tox.ini,tox.toml,pyproject.toml,setup.cfg}"],
    checks: [
      { kind: "test", command: String.raw`^tox(?: (?:run|r|p|run-parallel|-\S+))*(?: -- .*)?$|${VERSION}` },
      { kind: "named" },
    ],
    checksNothing: ["--notest", "--listenvs"],
    settings: ["tox.ini"],
    manifests: inProject("tox"),
    leaves: [".tox"],
  }),
  tool("nox", {
    needs: ["noxfile.py"],
    checks: [{ kind: "test", command: VERSION }, { kind: "named" }],
    checksNothing: ["--list-sessions", "--install-only"],
    settings: ["noxfile.py"],
    leaves: [".nox"],
  }),
  tool("hatch", {
    checks: [
      ...verbs({ test: "test" }),
      ...formatting(verb("fmt")),
      { kind: "named", command: `(?=${verb("run")})${CHECK_TASK}` },
      { kind: "named", command: verb("run"), mayFail: true },
    ],
    unsafe: rewriting(verb("fmt")),
    manifests: inProject("hatch.envs"),
  }),
  tool("pdm", {
    needs: [],
    starts: { after: "run", valued: ["-p", "-G"] },
    checks: [{ kind: "named", command: CHECK_TASK }],
    manifests: inProject("pdm.scripts"),
  }),
  tool("poe", { checks: [], manifests: inProject("poe") }),
  tool("invoke", { aliases: ["inv"], needs: ["{tasks.py,pyproject.toml}"], checks: TASKS }),
];
