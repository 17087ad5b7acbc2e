export const receipt = (total) => `Total: ${(total / 100).toFixed(2)}`;
