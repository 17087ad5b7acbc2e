import assert from "node:assert/strict";
import test from "node:test";
import { checkout } from "../src/checkout.js";

test("AC-1: SAVE10 takes ten percent off", () => {
  assert.equal(checkout([1500, 500], "SAVE10"), 1800);
});

test("AC-1: a discount never raises the total", () => {
  assert.ok(checkout([1500], "SAVE10") <= 1500);
});

test("AC-2: an unknown code is rejected", () => {
  assert.throws(() => checkout([1500], "NOPE"), /Unknown discount code/);
});
