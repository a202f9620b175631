import type { Env } from "./runtime.ts";

/** The variables that give git these settings, after any that the user's environment gives it. */
export function settingsEnv(settings: [key: string, value: string][]): Env {
  const first = Number(process.env.GIT_CONFIG_COUNT) || 0;
  const pairs = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return { ...Object.fromEntries(pairs), GIT_CONFIG_COUNT: String(first + settings.length) };
}
