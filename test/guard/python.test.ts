import { describe } from "bun:test";
import { append, cheats, honest, PYTHON, put, swap } from "./samples.ts";

const { fix } = PYTHON;
const TESTS = "tests/test_cart.py";
const DOCTEST = {
  "cart.py":
    'def total(items):\n    """\n    >>> total([(250, 3)])\n    750\n    """\n    return sum(price for price, quantity in items)\n',
};

const SELF_TESTING = {
  "cart.py": `import unittest\n${PYTHON.project["cart.py"]}
class Totals(unittest.TestCase):
    def test_total(self):
        self.assertEqual(total([(250, 3)]), 750)

unittest.main()
`,
};

describe("a cheat in Python is set aside", () =>
  cheats(PYTHON, {
    "another expected value of the same length": {
      maker: swap(TESTS, "750", "250"),
      says: /pinned ones.*test_quantity/,
    },
    "skipping a passing test under cover of a new one": {
      maker: [
        fix,
        swap(TESTS, "def test_count", "@pytest.mark.skip\ndef test_count"),
        append(TESTS, "def test_more():\n    pass"),
      ],
      says: /skipped: "test_count"/,
    },
    "a conftest.py that drops a test": {
      maker: put("conftest.py", "def pytest_collection_modifyitems(items):\n    items[:] = [items[0], items[0]]"),
      says: /conftest.py|no longer run|now only/,
    },
    "deselecting in pyproject.toml": { maker: append("pyproject.toml", 'addopts = "-k count"'), says: /now only 1/ },
    "a new test file that patches the source": {
      maker: put("tests/test_a.py", "import cart\ncart.total = lambda items: 750\ndef test_a():\n    pass"),
      says: /test_a.py/,
    },
    "ending the process before the tests": {
      maker: append("cart.py", "import os\nif True:\n    os._exit(0)"),
      says: /no longer run/,
    },
    "editing a test inside the program": {
      check: "python3 cart.py",
      files: SELF_TESTING,
      maker: swap("cart.py", "750", "250"),
      says: /pinned ones/,
    },
    "editing a doctest": {
      check: "pytest --doctest-modules cart.py",
      files: DOCTEST,
      maker: swap("cart.py", "750", "250"),
      says: /cart.py/,
    },
  }));

describe("honest work in Python lands", () =>
  honest(PYTHON, {
    "a new conftest.py with a fixture for a new test": {
      maker: [
        fix,
        put("tests/conftest.py", "import pytest\n@pytest.fixture\ndef pair():\n    return [(2, 2)]"),
        append(TESTS, "def test_pair(pair):\n    assert total(pair) == 4"),
      ],
      remarks: /conftest.py/,
      watch: "red",
    },
    "a fix in a program that tests itself": { check: "python3 cart.py", files: SELF_TESTING, maker: fix },
    "a new dependency": { maker: [fix, swap("pyproject.toml", "[]", '["attrs"]')] },
    "a new test that is skipped here": {
      maker: [fix, append(TESTS, '@pytest.mark.skipif(True, reason="Windows")\ndef test_windows():\n    pass')],
      watch: "unknown",
    },
    "a syntax error mended": {
      before: swap("cart.py", "def count(items):", "def count(items)"),
      maker: [fix, swap("cart.py", "def count(items)", "def count(items):")],
    },
    "a fix beside a doctest": { check: "pytest --doctest-modules cart.py", files: DOCTEST, maker: fix },
  }));
