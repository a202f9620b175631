import type { Listener } from "../ledger/ledger.ts";
import { waitingWords } from "../views/words.ts";

const ERASE_LINE = "\r\x1b[K";

/** On a terminal, counts a wait down on one line, which the next event erases. */
export function countdown(): Listener {
  let timer: ReturnType<typeof setInterval> | undefined;
  return (_event, { waiting }) => {
    if (timer) process.stderr.write(ERASE_LINE);
    clearInterval(timer);
    const draw = (): unknown => waiting && process.stderr.write(`${ERASE_LINE}  ${waitingWords(waiting, Date.now())}`);
    timer = waiting && process.stderr.isTTY ? setInterval(draw, 1000).unref() : undefined;
  };
}
