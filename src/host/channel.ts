// Calls between the core and a plugin's process. Values travel as JSON, and a function as a handle to call it by.
import * as v from "valibot";
import { messageOf } from "../system/errors.ts";

const HANDLE = "proofloop:function";

const Message = v.variant("type", [
  v.object({ type: v.literal("call"), id: v.number(), handle: v.number(), args: v.array(v.unknown()) }),
  v.object({ type: v.literal("return"), id: v.number(), value: v.optional(v.unknown()) }),
  v.object({ type: v.literal("throw"), id: v.number(), message: v.string(), origin: v.optional(v.number()) }),
]);
type Message = v.InferOutput<typeof Message>;
type Call = Extract<Message, { type: "call" }>;

export type Remote = (...args: unknown[]) => Promise<unknown>;
type Local = (...args: unknown[]) => unknown;

/** An object's own members, and the methods of its class. */
function membersOf(value: object): Record<string, unknown> {
  const members: Record<string, unknown> = { ...value };
  const inherited = (prototype: object | null): string[] =>
    prototype === null || prototype === Object.prototype || prototype === Function.prototype
      ? []
      : [...Object.getOwnPropertyNames(prototype), ...inherited(Object.getPrototypeOf(prototype))];
  for (const name of inherited(Object.getPrototypeOf(value))) {
    if (name !== "constructor" && typeof Reflect.get(value, name) === "function")
      members[name] = Reflect.get(value, name);
  }
  return members;
}

export class Channel {
  private readonly send: (line: string) => void;
  private readonly functions: Local[];
  private readonly waiting = new Map<number, PromiseWithResolvers<unknown>>();
  /** What our functions threw, so that an error which the other side lets through comes back as itself. */
  private readonly thrown = new Map<number, unknown>();
  private readonly origins = new Map<unknown, number>();
  private calls = 0;
  private closed: Error | undefined;

  /** `entry` is what the other side reaches as handle 0. */
  constructor(send: (line: string) => void, entry: Local = () => undefined) {
    this.send = send;
    this.functions = [entry];
  }

  async call(handle: number, args: unknown[]): Promise<unknown> {
    if (this.closed) throw this.closed;
    const [id, answer] = [++this.calls, Promise.withResolvers<unknown>()];
    this.post({ type: "call", id, handle, args });
    this.waiting.set(id, answer);
    return answer.promise;
  }

  /** Throws if `line` is no message. */
  receive(line: string): void {
    const message = v.parse(
      Message,
      JSON.parse(line, (_, value) => (typeof value?.[HANDLE] === "number" ? this.remote(value) : value)),
    );
    if (message.type === "call") void this.answer(message);
    else this.settle(message);
  }

  /** Fails every open call, and every later one. */
  close(reason: Error): void {
    this.closed ??= reason;
    for (const answer of this.waiting.values()) answer.reject(this.closed);
    this.waiting.clear();
  }

  /** Whether one of this side's own functions threw `error`. */
  threw(error: unknown): boolean {
    return [...this.thrown.values()].includes(error);
  }

  private settle(message: Exclude<Message, Call>): void {
    const answer = this.waiting.get(message.id);
    this.waiting.delete(message.id);
    if (message.type === "return") answer?.resolve(message.value);
    else {
      const error = this.thrown.get(message.origin ?? 0) ?? new Error(message.message);
      this.origins.set(error, message.id);
      answer?.reject(error);
    }
  }

  private remote({ [HANDLE]: handle, members }: { [HANDLE]: number; members: object }): Remote {
    return Object.assign((...args: unknown[]) => this.call(handle, args), members);
  }

  private async answer({ id, handle, args }: Call): Promise<void> {
    try {
      const value = await this.functions[handle]?.(...args.map((arg) => arg ?? undefined));
      this.post({ type: "return", id, value });
    } catch (error) {
      this.thrown.set(id, error);
      this.post({ type: "throw", id, message: messageOf(error), origin: this.origins.get(error) });
    }
  }

  private post(message: Message): void {
    const { functions } = this;
    const line = JSON.stringify(message, function (this: unknown, _, value: unknown) {
      if (typeof value === "function") {
        return { [HANDLE]: functions.push(value.bind(this)) - 1, members: { ...value } };
      }
      const isInstance = typeof value === "object" && value && !Array.isArray(value) && value.constructor !== Object;
      return isInstance ? boundTo(value) : value;
    });
    if (!this.closed) this.send(line);
  }
}

const boundTo = (value: object): Record<string, unknown> =>
  Object.fromEntries(
    Object.entries(membersOf(value)).map(([name, member]) => [
      name,
      typeof member === "function" ? member.bind(value) : member,
    ]),
  );
