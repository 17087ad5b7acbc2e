// Bundles the product into dist/. `--watch` rebuilds on change; naming bundles (`cli reaper`) builds only those.
import { parseArgs } from "node:util";
import * as esbuild from "esbuild";

const { values, positionals } = parseArgs({ options: { watch: { type: "boolean" } }, allowPositionals: true });

const node = { platform: "node", format: "cjs", target: "node20", mainFields: ["module", "main"] };
const BUNDLES = {
  extension: { ...node, entryPoints: { extension: "src/extension.ts" }, external: ["vscode"] },
  cli: { ...node, entryPoints: { cli: "src/cli/main.ts" }, banner: { js: "#!/usr/bin/env node" } },
  reaper: { ...node, entryPoints: { reaper: "src/system/reaper.ts" } },
  webview: { entryPoints: { webview: "src/webview/main.tsx" }, format: "iife", target: "es2022", loader: { ".ttf": "file" } },
};

const shared = {
  bundle: true,
  outdir: "dist",
  minify: !values.watch,
  sourcemap: values.watch,
  logLevel: values.watch ? "info" : "warning",
};
await Promise.all(
  (positionals.length > 0 ? positionals : Object.keys(BUNDLES)).map(async (name) => {
    const options = { ...shared, ...BUNDLES[name] };
    await (values.watch ? (await esbuild.context(options)).watch() : esbuild.build(options));
  }),
);
