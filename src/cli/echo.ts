import { Writable } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import { plain } from "../system/text.ts";

/** Where a check's output is copied. A pipe or a file gets every byte, and a terminal only text. */
export function echoTo(stream: NodeJS.WriteStream): Writable {
  if (!stream.isTTY) return stream;
  const decoder = new StringDecoder();
  return new Writable({
    write(chunk: Buffer, _encoding, done) {
      // A progress bar's frames would otherwise run together.
      stream.write(plain(decoder.write(chunk).replace(/\r(?=[^\r\n])/g, "\n")), () => done());
    },
  });
}
