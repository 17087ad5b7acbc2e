/** Percent off, by code. */
export const CODES = { SAVE10: 10 };
