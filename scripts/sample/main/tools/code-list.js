// Writes docs/codes.md from the code. With --check, fails if that page is out of date.
import { readFileSync, writeFileSync } from "node:fs";
import { CODES } from "../src/codes.js";

const rows = Object.entries(CODES).map(([code, percent]) => `- ${code}: ${percent}% off`);
const page = `# Discount codes\n\n${rows.join("\n") || "None yet."}\n`;

if (!process.argv.includes("--check")) {
  writeFileSync("docs/codes.md", page);
} else if (readFileSync("docs/codes.md", "utf8").replaceAll("\r\n", "\n") !== page) {
  console.error("docs/codes.md:1: error: out of date with src/codes.js");
  process.exitCode = 1;
}
