// Globs that show a project of some language.
export const NODE: string[] = ["package.json"];
export const PYTHON: string[] = ["{pyproject.toml,setup.py,setup.cfg,tox.ini,*.py,*/*.py,*/*/*.py}"];

/** A JavaScript tool's own files, such as `jest.config.mjs`. */
export const configOf = (tool: string): string => `${tool}.{config,conf,setup,workspace}.*`;
