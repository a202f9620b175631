// Paths from the top of the repository, where "" is the top itself. Pure.
export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

export const inFolder = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name);

/** `folder` and those above it, the nearest first. */
export const upFrom = (folder: string): string[] => (folder ? [folder, ...upFrom(folderOf(folder))] : [""]);
