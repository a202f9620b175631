import { servePlugin } from "../../host/serve.ts";
import { type Command, defineCommand } from "../command.ts";

export const command: Command = defineCommand({ flags: {}, examples: ["proofloop plugin-host"], run: servePlugin });
