import { join } from "node:path";
import { userConfigFolder } from "../system/user-folders.ts";

/** Lists the plugins that the user trusts. No project has a say in it. */
export const trustFile = (): string => join(userConfigFolder(), "plugins.json");
