export const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const valueAt = (root: unknown, keys: string[]): unknown =>
  keys.reduce((value, key) => (isTable(value) && Object.hasOwn(value, key) ? value[key] : undefined), root);
