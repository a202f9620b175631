import { cargo } from "./runners/cargo.ts";
import { mocha } from "./runners/mocha.ts";
import { nodeTest } from "./runners/node-test.ts";
import { pytest } from "./runners/pytest.ts";
import { tap } from "./runners/tap.ts";
import { unittest } from "./runners/unittest.ts";
import type { Runner } from "./tally.ts";

export const RUNNERS: Runner[] = [nodeTest, tap, mocha, pytest, unittest, cargo];
