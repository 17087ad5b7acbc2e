import assert from "node:assert/strict";
import { CheckOutput, KEPT_OUTPUT_CHARS } from "../../src/checks/check-output.ts";
import { readJUnit } from "../../src/checks/junit.ts";

function read(lines) {
  const output = new CheckOutput((text) => text);
  for (const line of lines) output.addLine(line);
  return output;
}

describe("a check's output", () => {
  const failures = {
    "not ok 3 - rounds": "rounds",
    "\x1b[31m✖ rounds (1.52ms)\x1b[0m": "rounds",
    "  ● cart › rounds": "cart › rounds",
    "FAIL\tshop/cart\t0.012s": "shop/cart",
    "  2) rounds": "rounds",
    "FAILED tests/test_a.py::test_rounds - assert 1 == 2": "tests/test_a.py::test_rounds",
    "    --- FAIL: TestRounds/half (0.00s)": "TestRounds/half",
    "test cart::rounds ... FAILED": "cart::rounds",
    "src/a.ts(12,3): error TS2322: No.": "src/a.ts: error TS2322: No.",
    "shop/a.py:12:1: F401 unused": "shop/a.py: F401 unused",
  };
  for (const [line, name] of Object.entries(failures)) {
    it(`names the failure in ${JSON.stringify(line)}, without its line or time`, () => assert.deepEqual(read([line]).failures, [name]));
  }

  it("counts a failure that recurs as another, and no test that is only to do", () => {
    const lint = [
      "/r/a.js",
      "  1:1  error  Unused  no-unused",
      "  9:1  error  Unused  no-unused",
      "not ok 1 - later # TODO",
      "✖ 2 problems",
    ];
    assert.deepEqual(read(lint).failures, ["/r/a.js error Unused no-unused", "/r/a.js error Unused no-unused (2)"]);
  });

  it("names a failure once although Node's reporter recaps it, and drops Node's own stack frames", () => {
    const output = read([
      "✖ rounds (1ms)",
      "ℹ tests 1",
      "✖ failing tests:",
      "✖ rounds (1ms)",
      "    at a.js:1:1",
      "    at Test.run (node:internal/test_runner/test:7:2)",
    ]);
    assert.deepEqual(output.failures, ["rounds"]);
    assert.match(output.text, /at a\.js:1:1$/);
  });

  it("is bounded, and then does not pretend to tell failures apart", () => {
    const output = read(Array.from({ length: 100_000 }, (_, n) => `not ok ${n} - case ${n}`));
    assert.deepEqual(output.failures, []);
    assert.ok(output.text.length < KEPT_OUTPUT_CHARS + 1000);
    assert.match(output.text, /^not ok 0 .*cut from.*case 99999$/s);
  });
});

describe("a JUnit report", () => {
  it("gives each case's result, and none for a case that was cut off", () => {
    const xml = `<testsuites><testsuite name="cart"><testcase name="a &amp; b"/><testcase name="c"><failure>x</failure></testcase>
      <testcase name="d"><skipped/></testcase><testcase name="e"><error/></testcase><testcase name="f"><fail`;
    assert.deepEqual(
      readJUnit(xml).map(({ name, result }) => `${name} ${result}`),
      ["a & b passed", "c failed", "d skipped", "e failed"],
    );
  });
});
