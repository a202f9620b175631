// All of reading and marking lists, so that a run without intake loads none of it.

export * from "./marks.ts";
export * from "./order.ts";
export * from "./read.ts";
