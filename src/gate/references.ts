// Finds imports that only a file outside the commit can satisfy.
import { folderOf } from "./file-kinds";
import type { Location } from "./records";

export interface Reference {
  /** The file that is imported. */
  needed: string;
  /** As the importing file spells it. */
  specifier: string;
  location: Location;
}

const SCRIPT_IMPORT = /(?:\bfrom|\bimport|\brequire(?:_relative)?|\bsource)\s?\(?\s?["'](\.\.?\/[^"']+)["']/;
const INCLUDE = /^\s*#\s*include\s+"([^"]+)"|\binclude_(?:str|bytes)!\("([^"]+)"\)/;
const PYTHON_IMPORT = /^\s*(?:from\s+([\w.]+)\s+import\s+(\w*)|import\s+([\w.]+))/;
const RUST_MODULE = /^\s*(?:pub(?:\(\w+\))?\s+)?mod\s+(\w+);/;
const COMMENT = /^\s*(?:\/\/|\/?\*|#(?!\s*include))/;
const SCRIPT_ENDINGS = [".js", ".ts", ".jsx", ".tsx", ".mjs", ".cjs", ".json", ".rb", "/index.js", "/index.ts", "/index.tsx"];

export function referencesOutside(
  file: string,
  text: string,
  isTracked: (path: string) => boolean,
  isLoose: (path: string) => boolean,
): Reference[] {
  return text.split("\n").flatMap((line, index) => {
    if (line.length > 500 || COMMENT.test(line)) return [];
    return importsIn(file, line).flatMap(({ specifier, candidates }) => {
      const needed = candidates.some(isTracked) ? undefined : candidates.find(isLoose);
      return needed ? [{ needed, specifier, location: { file, line: index + 1, quote: line.trim() } }] : [];
    });
  });
}

function importsIn(file: string, line: string): { specifier: string; candidates: string[] }[] {
  const folder = folderOf(file);
  if (file.endsWith(".py")) {
    const [, from, name, whole] = PYTHON_IMPORT.exec(line) ?? [];
    const modules = from ? [from, `${from}${from.endsWith(".") ? "" : "."}${name}`] : whole ? [whole] : [];
    return modules.map((specifier) => {
      const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
      const roots = dots > 0 ? [`${folder}${"/..".repeat(dots - 1)}`] : ["", "src", folder];
      const stems = roots.map((root) => join(root, specifier.slice(dots).replaceAll(".", "/")));
      return { specifier, candidates: stems.flatMap((stem) => [`${stem}.py`, `${stem}/__init__.py`]) };
    });
  }
  const module = file.endsWith(".rs") ? RUST_MODULE.exec(line)?.[1] : undefined;
  if (module) {
    const stems = [join(folder, module), join(file.slice(0, -".rs".length), module)];
    return [{ specifier: module, candidates: stems.flatMap((stem) => [`${stem}.rs`, `${stem}/mod.rs`]) }];
  }
  const specifier = SCRIPT_IMPORT.exec(line)?.[1] ?? INCLUDE.exec(line)?.slice(1).find(Boolean);
  if (!specifier) return [];
  const target = join(folder, specifier);
  // TypeScript imports `x.ts` as `x.js`.
  return [{ specifier, candidates: [target, ...SCRIPT_ENDINGS.map((ending) => target + ending), target.replace(/js(x?)$/, "ts$1")] }];
}

function join(folder: string, relative: string): string {
  const parts: string[] = [];
  for (const part of `${folder}/${relative}`.split("/")) {
    if (part === ".." && parts.length > 0) parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/");
}
