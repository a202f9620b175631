// The commands that we suggest must reach the loop of a contract that the user named.
import { shellWord } from "../system/text.ts";

const LOOP_COMMAND =
  /`proofloop\s(?:run|status|stop|resume|steer|answer|approve|attempt|accept|report|merge|audit|ledger \w+)(?=[ `])/g;

const flagFor = (named: string | undefined): string => (named === undefined ? "" : ` --contract ${shellWord(named)}`);

export const commandFor = (words: string, named: string | undefined): string => `proofloop ${words}${flagFor(named)}`;

/** Adds the flag to each command that stands between backticks in `text`. */
export const forContract = (text: string, named: string | undefined): string =>
  text.replace(LOOP_COMMAND, (command) => command + flagFor(named));
