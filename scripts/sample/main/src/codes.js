/** Percent off, by code. */
export const CODES = {};
