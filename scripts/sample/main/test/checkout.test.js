import assert from "node:assert/strict";
import test from "node:test";
import { checkout } from "../src/checkout.js";

test("adds up the prices", () => {
  assert.equal(checkout([150, 250]), 400);
});
