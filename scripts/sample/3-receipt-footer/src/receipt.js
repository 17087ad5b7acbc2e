const RETURNS_POLICY = "Returns are free within 30 days.";

export const receipt = (total) => `Total: ${(total / 100).toFixed(2)}\n${RETURNS_POLICY}`;
