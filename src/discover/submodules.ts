export const FETCH_SUBMODULES = "git submodule update --init --recursive";

/** The folders that a `.gitmodules` names and that hold nothing yet. */
export const emptySubmodules = (gitmodules: string, isEmpty: (path: string) => boolean): string[] =>
  [...gitmodules.matchAll(/^[ \t]*path[ \t]*=[ \t]*"?([^"\n]*[^"\s])/gm)].map(([, path = ""]) => path).filter(isEmpty);
