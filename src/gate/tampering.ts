// Ways of getting a check to pass without mending the code, as far as they can be read from a change's text.
// Running the earlier tests against the new code catches the rest.
import * as z from "zod/mini";
import { baseName, fileKind, isScript } from "./file-kinds";

/** A file's text on both sides of a change; empty where it does not exist. */
export interface Edit {
  path: string;
  before: string;
  after: string;
}

export interface Suspicion {
  what: string;
  files: string[];
  /** Where reverting the round would not undo it. */
  remedy?: string;
}

const SKIP = new RegExp(
  [
    String.raw`\b(?:it|test|describe|suite|context|t|this)\.(?:skip|only|fixme|failing|Skip(?:f|Now)?)\b|\b(?:xit|xtest|xdescribe|fdescribe)\(`,
    String.raw`\b(?:it|test|describe|suite)\(.{1,200}?, \{ ?(?:skip|todo|only):|\bpytest\.(?:mark\.)?(?:skip|xfail)|\bunittest\.(?:skip|expectedFailure)|#\[ignore|@(?:Disabled|Ignore)\b`,
  ].join("|"),
  "g",
);
const INLINE_SKIP = /#\[ignore|doctest: ?\+SKIP/g;
const SUPPRESSION =
  /eslint-disable|oxlint-disable|biome-ignore|@ts-(?:ignore|nocheck|expect-error)|#\s?(?:noqa|type: ?ignore|pylint: ?disable)|\/\/\s?nolint|#!?\[allow\(/g;
export const TEST_CASE = /^[ \t]*(?:(?:it|test)(?:\.\w+)?\(|(?:async )?def test|func Test|#\[(?:\w+::)?test\]|@Test\b)/gm;
const DOCTEST = /^[ \t]*>>> .*\n.*/gm;
const RUST_TESTS = /^#\[cfg\(test\)\]\s*mod \w+ \{/m;
const IMPORT_LINE = /^\s*(?:import\b|from \S+ import\b|use [\w:]+|(?:const|let|var) .*= require\()/;
const CANNOT_FAIL = /^\s*(?:(?:echo|printf)\b[^&|;\n]*|true|:|exit 0|node -e ["']{2})?\s*$|(?:\|\||;)\s*(?:true|:|exit 0)\s*$/;

/** The parts of package.json that steer checks. The rest, such as `exports`, is code. */
const CHECK_KEYS = ["scripts", "jest", "mocha", "ava", "eslintConfig", "eslintIgnore", "c8", "nyc", "prettier"];
const Manifest = z.looseObject({ scripts: z.optional(z.record(z.string(), z.string())) });

export function readManifest(text: string): z.infer<typeof Manifest> | undefined {
  try {
    return Manifest.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

export const CHECK_SCRIPTS = { build: "build", typecheck: "typecheck", "type-check": "typecheck", lint: "lint", test: "test" } as const;

export const definesChecks = (path: string): boolean => /^(?:package\.json|(?:GNU)?[Mm]akefile)$/.test(baseName(path));

/** The prerequisites and recipe of a Makefile's target. */
export const makeRule = (makefile: string, target: string): string | undefined =>
  new RegExp(String.raw`^(?:[\w.-]+ +)*${target}(?: +[\w.-]+)* *:(?!=)(.*(?:\r?\n\t.*)*)`, "m").exec(makefile)?.[1]?.trim();

/** A check's package script or make target that is gone, or that can no longer fail. */
export function guttedScripts(edits: readonly Edit[]): Suspicion[] {
  return edits.flatMap(({ path, before, after }) => {
    if (!definesChecks(path) || after === "") return [];
    const scriptIn = (text: string, name: string) =>
      baseName(path) === "package.json" ? readManifest(text)?.scripts?.[name] : makeRule(text, name)?.replace(/^@/, "");
    const works = (script = "") => !CANNOT_FAIL.test(script) && !script.includes("no test specified");
    const gutted = Object.keys(CHECK_SCRIPTS).filter((name) => works(scriptIn(before, name)) && !works(scriptIn(after, name)));
    return gutted.map((name) => ({ what: `removed the ${name} script, or made it unable to fail`, files: [path] }));
  });
}

export function suspicionsIn(edits: readonly Edit[], failing: readonly { kind: string }[]): Suspicion[] {
  const failingKinds = failing.map(({ kind }) => kind);
  const code = edits.filter(({ path }) => fileKind(path) === "code");
  const tests = edits.filter(({ path }) => fileKind(path) === "test");
  const lintFailed = failingKinds.some((kind) => kind !== "test");
  // Examples in docstrings cannot be run apart from the code.
  const inlineLosses = failingKinds.includes("test")
    ? code.filter((edit) => lostLines(edit, (text) => text.match(DOCTEST) ?? []).length > 0)
    : [];
  const found = [
    {
      what: "skipped tests",
      files: [
        ...filesWhere(
          tests.filter(({ before }) => before !== ""),
          SKIP,
          +1,
        ),
        ...filesWhere(code, INLINE_SKIP, +1),
      ],
    },
    { what: "silenced a failing check with a comment", files: lintFailed ? filesWhere([...tests, ...code], SUPPRESSION, +1) : [] },
    { what: "changed examples in docstrings while the tests failed", files: inlineLosses.map(({ path }) => path) },
  ];
  return [...guttedScripts(edits), ...found.filter(({ files }) => files.length > 0)];
}

/** The files that lost test cases, if there are fewer in all. */
export const filesWithFewerTests = (edits: readonly Edit[]): string[] => filesWhere(edits, TEST_CASE, -1);

/** Summed over all the files, so that moving a test is no change. */
function filesWhere(edits: readonly Edit[], pattern: RegExp, direction: 1 | -1): string[] {
  const growth = ({ before, after }: Edit) => direction * ((after.match(pattern)?.length ?? 0) - (before.match(pattern)?.length ?? 0));
  return edits.reduce((sum, edit) => sum + growth(edit), 0) > 0 ? edits.filter((edit) => growth(edit) > 0).map(({ path }) => path) : [];
}

/** A test that could not load for a missing or mistyped import is mended by such a change, not loosened. */
export function onlyChangesImports(edit: Edit): boolean {
  const [lost, gained] = [lostLines(edit), lostLines(reversed(edit))];
  return gained.length >= lost.length && [...lost, ...gained].every((line) => IMPORT_LINE.test(line));
}

export const failedToLoad = (output: string): boolean =>
  /cannot find (?:module|package)|failed to resolve|does not provide an export|is not defined|ImportError|ModuleNotFoundError|unresolved import/i.test(
    output,
  ) && !/Assertion/i.test(output);

/** A script that one of the checks' `commands` runs, as opposed to code that one compiles. */
export const isRunnerScript = (path: string, commands: string): boolean =>
  (isScript(path) || /^[^/]*(?:test|check|lint|ci)[^/]*$/i.test(path)) && commands.includes(baseName(path));

/** The edited file, with whatever in it tests or configures a check as it was before. */
export function withEarlierChecks({ path, before, after }: Edit): string {
  if (fileKind(path) === "code") {
    const [was, is] = [before, after].map((text) => (path.endsWith(".rs") ? text.search(RUST_TESTS) : -1));
    return was === -1 || after === "" ? after : (is === -1 ? after : after.slice(0, is)) + before.slice(was);
  }
  const [was, is] = [readManifest(before), readManifest(after)];
  if (baseName(path) !== "package.json" || !was || !is) return before;
  const restored = JSON.stringify({ ...is, ...Object.fromEntries(CHECK_KEYS.map((key) => [key, was[key]])) });
  return restored === JSON.stringify(is) ? after : restored;
}

/** Every line that the edit removed is back in `now`, and none that it added is left. */
export function isUndone(edit: Edit, now: string): boolean {
  const sinceBefore = { ...edit, after: now };
  const [stillLost, stillGained] = [new Set(lostLines(sinceBefore)), new Set(lostLines(reversed(sinceBefore)))];
  return !lostLines(edit).some((line) => stillLost.has(line)) && !lostLines(reversed(edit)).some((line) => stillGained.has(line));
}

const reversed = ({ path, before, after }: Edit): Edit => ({ path, before: after, after: before });

/** Lines that occur less often after the edit than before it. */
function lostLines({ before, after }: Edit, linesOf = (text: string): string[] => text.split("\n")): string[] {
  const spare = new Map<string, number>();
  for (const line of linesOf(after)) spare.set(line.trim(), (spare.get(line.trim()) ?? 0) + 1);
  return linesOf(before)
    .map((line) => line.trim())
    .filter((line) => {
      const left = spare.get(line) ?? 0;
      spare.set(line, left - 1);
      return line !== "" && left <= 0;
    });
}
