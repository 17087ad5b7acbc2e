/** Prices are in cents. */
export function checkout(prices) {
  return prices.reduce((sum, price) => sum + price, 0);
}
