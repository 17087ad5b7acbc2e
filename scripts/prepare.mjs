// npm runs this on install and before packing, to build dist/. A global install from git, or packing a fresh clone, has no build tools yet.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

if (!existsSync("node_modules/esbuild")) {
  execSync("npm ci --include=dev --ignore-scripts --no-audit --no-fund --global=false --location=project --prefix .", {
    stdio: ["ignore", 2, 2],
  });
}
await import("../esbuild.mjs");
