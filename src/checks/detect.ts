// Finds a project's test, lint, typecheck and build commands with no configuration. Nothing else is ever run.
import path from "node:path";
import { folderOf } from "../gate/file-kinds";
import { exists, readText } from "../system/files";
import { CHECK_KINDS, isQuotable, quoted, withPaths, type Check, type Command, type Toolchain } from "./check";
import { detectNode } from "./detect-node";
import { detectPython } from "./detect-python";

type Detector = (folder: string, files: readonly string[]) => Promise<Toolchain | undefined>;

const detectCargo: Detector = async (folder, files) => {
  if (!(await exists(path.join(folder, "Cargo.toml")))) return undefined;
  // Without `--no-fail-fast`, one failing target hides the failures of the others.
  const command = `cargo test --workspace --no-fail-fast${files.includes("Cargo.lock") ? " --locked" : ""}`;
  return { setup: [], checks: [{ name: "cargo test", kind: "test", command }] };
};

const detectGo: Detector = async (folder) => {
  if (!(await exists(path.join(folder, "go.mod")))) return undefined;
  const only = (tests: readonly string[]) =>
    withPaths("go test", [...new Set(tests.filter((test) => test.endsWith("_test.go")).map((test) => `./${folderOf(test)}`))]);
  const checks: Check[] = [
    { name: "go vet", kind: "lint", command: "go vet ./..." },
    { name: "go test", kind: "test", command: "go test ./...", only },
  ];
  return { setup: [], checks };
};

const ECOSYSTEMS: { manifest: RegExp; detect: Detector }[] = [
  { manifest: /(?:^|\/)package\.json$/, detect: detectNode },
  { manifest: /(?:^|\/)(?:pyproject\.toml|setup\.py|pytest\.ini|requirements\.txt)$/, detect: detectPython },
  { manifest: /(?:^|\/)Cargo\.toml$/, detect: detectCargo },
  { manifest: /(?:^|\/)go\.mod$/, detect: detectGo },
];
const NOT_A_PROJECT = /(?:^|\/)(?:fixtures?|__fixtures__|testdata|examples?|templates?|vendor|node_modules)\//;

/** Where the root has no checks for a language, the projects in subfolders that the branch changes are used. */
export async function detectToolchain(root: string, tracked: readonly string[], changed: readonly string[]): Promise<Toolchain> {
  const found = await Promise.all(
    ECOSYSTEMS.map(async ({ manifest, detect }) => {
      const atRoot = await detect(root, tracked);
      if (atRoot && atRoot.checks.length > 0) return [atRoot];
      const folders = new Set(tracked.filter((file) => manifest.test(file) && !NOT_A_PROJECT.test(file)).map(folderOf));
      const touched = [...folders].filter((folder) => isQuotable(folder) && changed.some((file) => file.startsWith(`${folder}/`)));
      const outermost = touched.filter((folder) => !touched.some((other) => folder.startsWith(`${other}/`)));
      const nested = await Promise.all(
        outermost.map(async (folder) => inFolder(folder, await detect(path.join(root, folder), under(folder, tracked)))),
      );
      const usable = nested.filter((toolchain) => toolchain.checks.length > 0);
      // A workspace is installed from its root.
      const isWorkspace = atRoot && (await isNodeWorkspace(root));
      return isWorkspace && usable.length > 0 ? [atRoot, ...usable.map(({ checks }) => ({ setup: [], checks }))] : usable;
    }),
  );
  const checks = found.flat().flatMap((toolchain) => toolchain.checks);
  checks.push(...(await detectMake(root, checks)));
  return {
    setup: found.flat().flatMap((toolchain) => toolchain.setup),
    checks: CHECK_KINDS.flatMap((kind) => checks.filter((check) => check.kind === kind)),
  };
}

const isNodeWorkspace = async (root: string): Promise<boolean> =>
  (await exists(path.join(root, "pnpm-workspace.yaml"))) ||
  /"workspaces"\s*:/.test((await readText(path.join(root, "package.json"))) ?? "");

const under = (folder: string, files: readonly string[]): string[] =>
  files.filter((file) => file.startsWith(`${folder}/`)).map((file) => file.slice(folder.length + 1));

function inFolder(folder: string, { setup, checks }: Toolchain = { setup: [], checks: [] }): Toolchain {
  const there = (command: string) => `cd ${quoted(folder)} && ${command}`;
  const moved = <T extends Command>(item: T): T => ({ ...item, name: `${item.name} (${folder})`, command: there(item.command) });
  const movedCheck = (check: Check): Check => ({
    ...moved(check),
    only(tests) {
      const command = check.only?.(under(folder, tests));
      return command && there(command);
    },
  });
  return { setup: setup.map(moved), checks: checks.map(movedCheck) };
}

/** A target that only wraps a check that was already found is not run a second time. */
async function detectMake(root: string, others: readonly Check[]): Promise<Check[]> {
  const texts = await Promise.all(["GNUmakefile", "makefile", "Makefile"].map((name) => readText(path.join(root, name))));
  const makefile = texts.find(Boolean) ?? "";
  const recipeOf = (target: string) => new RegExp(`^${target}[ \\t]*:(?!=).*((?:\\r?\\n\\t.*)*)`, "m").exec(makefile)?.[1];
  return CHECK_KINDS.flatMap((kind) => {
    const target = kind === "test" && recipeOf("test") === undefined ? "check" : kind;
    const recipe = recipeOf(target);
    // Package scripts are named for their kind; the other checks for their runner, such as "go test".
    const wraps = others.some((other) => other.kind === kind && recipe?.includes(other.name === kind ? other.command : other.name));
    return recipe === undefined || wraps ? [] : [{ name: `make ${target}`, kind, command: `make ${target}` }];
  });
}
