import assert from "node:assert/strict";
import test from "node:test";
import { receipt } from "../src/receipt.js";

test("AC-1: a receipt ends with the returns policy", () => {
  assert.match(receipt(1800), /within 30 days\.$/);
});
