import { allRunners } from "../../host/runners.ts";
import { once } from "../../system/once.ts";
import { anyOf } from "../../system/patterns.ts";

const matcher = once(() => anyOf(allRunners().map(({ notATest }) => notATest)));

/** Whether a reported test's name, or its failure's message, shows that it stands for a file or a hook. */
export const isNotATest = (text: string): boolean => matcher()(text);
