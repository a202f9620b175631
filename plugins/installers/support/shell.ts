export const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

export const formatCommand = (words: string[]): string => words.map(shellWord).join(" ");
