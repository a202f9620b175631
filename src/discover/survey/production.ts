// Signs that an environment points at production. A sign names a variable and never quotes its value. Pure.
import type { Env } from "../../system/runtime.ts";

export interface ProductionSign {
  /** A file, or `environment`. */
  source: string;
  evidence: string;
}

const NAME = /^[A-Za-z_]\w{0,63}$/;
const SELECTOR = /(?:^|_)(?:ENV|ENVIRONMENT|STAGE|PROFILES?|PROFILES_ACTIVE|WORKSPACE|CONTEXT|NAMESPACE|PROJECT)$/i;
const ADDRESS = /(?:^|_)(?:URL|URI|DSN|ENDPOINT|SERVER|BUCKET)$|HOST$/i;
const STORE = /^(?:DATABASE|DB|POSTGRES|PG|MYSQL|MONGO|REDIS)/i;
const LIVE_KEY = /^(?:sk|rk)_live_/;
const LOCAL_HOST = /^(?:[^.]*|127\..*|0\.0\.0\.0|.*\.(?:local|localhost|test|example)|host\.docker\.internal)$/i;

const words = (text: string): string[] => text.toLowerCase().split(/[^a-z]+/);

export function saysProduction(text: string): boolean {
  const all = words(text);
  return all.some(
    (word, index) => /^(?:prod|production|prd)$/.test(word) && !/^(?:non|pre)$/.test(all[index - 1] ?? ""),
  );
}

function signOf(name: string, value: string): string | undefined {
  if (LIVE_KEY.test(value)) return "holds a live key";
  if (SELECTOR.test(name)) return saysProduction(value) ? "selects production" : undefined;
  if (!ADDRESS.test(name)) return undefined;
  const url = URL.parse(value.replace(/^jdbc:/, ""));
  if (saysProduction(name) || saysProduction(url?.host ? url.hostname + url.pathname : value))
    return "names a production address";
  const host = url?.host ? url.hostname : /HOST$/i.test(name) ? value : "";
  const isRehearsal = words(host).some((word) => /^(?:dev|test|staging|sandbox)$/.test(word));
  return STORE.test(name) && !LOCAL_HOST.test(host) && !isRehearsal ? "names a database on another machine" : undefined;
}

export const productionSigns = (source: string, variables: Env): ProductionSign[] =>
  Object.entries(variables).flatMap(([name, value]) => {
    const sign = value && NAME.test(name) && signOf(name, value);
    return sign ? [{ source, evidence: `${name} ${sign}` }] : [];
  });
