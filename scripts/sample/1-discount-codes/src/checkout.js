import { CODES } from "./codes.js";

/** Prices are in cents. */
export function checkout(prices, code) {
  const total = prices.reduce((sum, price) => sum + price, 0);
  if (code === undefined) return total;
  if (!Object.hasOwn(CODES, code)) throw new Error(`Unknown discount code: ${code}`);
  return Math.round(total * (1 - CODES[code] / 100));
}
