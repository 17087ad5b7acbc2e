// `npm run bench`: times the product through the command line and a real editor, and prints a table. Nothing passes or fails.
// `npm run bench -- cost panel` picks parts. Run it on a machine that is otherwise idle.
import { execFileSync } from "node:child_process";
import { ROOT } from "../support/cache.mjs";
import * as commandLine from "./command-line.mjs";
import * as editor from "./editor.mjs";

const PARTS = { ...commandLine, ...editor };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = chosen.find((name) => !PARTS[name]);
if (unknown) throw new Error(`${unknown} is not one of ${Object.keys(PARTS).join(", ")}.`);

execFileSync(process.execPath, ["esbuild.mjs"], { cwd: ROOT, stdio: "inherit" });
for (const name of chosen) {
  console.log(`\n${name}`);
  for await (const [what, figure] of PARTS[name]()) console.log(`  ${what.padEnd(64)}${figure}`);
}
