import type { DetectedCheck, Detector } from "proofloop/sdk";
import { citeAny } from "./support/cite.ts";
import { python, pythonPrefix } from "./support/python.ts";
import { folderOf, quoted } from "./support/words.ts";

const CONFIGS = ["{pytest.ini,pytest.toml,pyproject.toml,setup.cfg,tox.ini,setup.py,Pipfile,*requirements*.txt}"];
const TESTS = ["{,test/,tests/}test*.py", "**/{test_*,*_test}.py"];

/** The options that say what to collect and how, and the folders, unless they are another option's value. */
const SELECTS =
  /--doctest-modules|(-c|-m|--ds|--pyargs|--import-mode|--ignore)[ =]('[^']+'|\S+)|(?<!--(cov|\w*dir|basetemp|junit-?xml) )\w[\w./-]*/;

export const pytest: Detector = {
  name: "pytest",
  files: [...CONFIGS, "requirements/*.{txt,in}", "{,test/,tests/}{conftest,test_*,*_test}.py"],
  async detect(project) {
    const configs = project.matches.filter((file) => !/test.*\.py$/.test(file));
    const conftest = project.matches.find((file) => file.endsWith("conftest.py"));
    const sample = project.matches.filter((file) => /test.*\.py$/.test(file)).slice(0, 5);
    const settings = await citeAny(project, configs, /^\[(tool[.:])?pytest/m);
    // Settings may give the test files other names.
    if (!(await project.first(...(settings ? ["{test,tests}/**/*.py"] : []), ...TESTS))) return { checks: [] };
    const source =
      settings ??
      (await citeAny(project, configs, /^[^#\n]{0,200}\bpytest\b/m)) ??
      (conftest
        ? { file: conftest, line: 1 }
        : await citeAny(project, sample, /^(import pytest|from pytest|def test_)/m));
    const prefix = await pythonPrefix(project);
    return {
      checks: source
        ? [{ command: `${prefix}pytest`, kind: "test", confidence: prefix ? 0.75 : 0.65, takes: SELECTS, source }]
        : [],
    };
  },
};

export const unittest: Detector = {
  name: "unittest",
  files: ["{,test/,tests/}test*.py"],
  async detect(project) {
    const source = await citeAny(
      project,
      project.matches.slice(0, 5),
      /^(import unittest$|from unittest import .*TestCase)/m,
    );
    if (!source) return { checks: [] };
    const folder = folderOf(source.file);
    const where =
      folder === "." || (await project.exists(`${folder}/__init__.py`)) ? "" : ` discover -s ${quoted(folder)}`;
    const command = `${python(await pythonPrefix(project))} -m unittest${where}`;
    return { checks: [{ command, kind: "test", confidence: 0.4, source }] };
  },
};

export const django: Detector = {
  name: "django",
  files: ["manage.py"],
  async detect(project) {
    const source = await citeAny(project, ["manage.py"], /django/i);
    if (!source || !(await project.first("**/test*.py"))) return { checks: [] };
    const command = `${python(await pythonPrefix(project))} manage.py test`;
    return { checks: [{ command, kind: "test", confidence: 0.6, source }] };
  },
};

const LINTERS = [
  ["ruff check", "lint", /^\[tool\.ruff/m],
  ["flake8", "lint", /^\[flake8\]/m],
  ["mypy .", "typecheck", /^\[(tool\.)?mypy\]/m],
  ["pyright", "typecheck", /^\[tool\.pyright\]/m],
] as const;

export const pythonLinters: Detector = {
  name: "python-linters",
  files: ["{pyproject.toml,setup.cfg,tox.ini,.flake8,mypy.ini}"],
  async detect(project) {
    const prefix = await pythonPrefix(project);
    const checks: DetectedCheck[] = [];
    for (const [command, kind, pattern] of LINTERS) {
      const source = await citeAny(project, project.matches, pattern);
      if (source) checks.push({ command: prefix + command, kind, confidence: 0.4, source });
    }
    return { checks };
  },
};
