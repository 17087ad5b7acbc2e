// Finds a project's test, lint, typecheck and build commands with no configuration. Nothing else is ever run.
import path from "node:path";
import pLimit from "p-limit";
import { folderOf, isRunnableTest } from "../gate/file-kinds";
import { exists, readText } from "../system/files";
import { CHECK_KINDS, isQuotable, quoted, withPaths, type Check, type Command, type Detected, type Toolchain } from "./check";
import { withMakeTargets } from "./detect-make";
import { detectNode, readNodePackage } from "./detect-node";
import { detectPython } from "./detect-python";
import { PackageLinks, type Package } from "./package-links";

interface Ecosystem {
  manifest: RegExp;
  /** `files` are the tracked files under `folder`, relative to it. */
  detect: (folder: string, files: readonly string[]) => Promise<Detected | undefined>;
  /** Where the projects of a workspace are checked one by one. */
  readPackage?: (folder: string) => Promise<Package | undefined>;
}

const detectCargo: Ecosystem["detect"] = async (folder, files) => {
  const manifest = await readText(path.join(folder, "Cargo.toml"));
  if (manifest === undefined) return undefined;
  // Without `--no-fail-fast`, one failing target hides the failures of the others.
  const command = `cargo test --workspace --no-fail-fast${files.includes("Cargo.lock") ? " --locked" : ""}`;
  return {
    setup: [],
    checks: [{ name: "cargo test", kind: "test", command, runner: "cargo test" }],
    coversSubfolders: /^\[workspace\b/m.test(manifest),
  };
};

const detectGo: Ecosystem["detect"] = async (folder) => {
  if (!(await exists(path.join(folder, "go.mod")))) return undefined;
  const packagesOf = (tests: readonly string[]) => tests.filter((test) => test.endsWith("_test.go")).map((test) => `./${folderOf(test)}`);
  const checks: Check[] = [
    { name: "go vet", kind: "lint", command: "go vet ./..." },
    {
      name: "go test",
      kind: "test",
      command: "go test ./...",
      runner: "go test",
      only: (tests) => withPaths("go test", [...new Set(packagesOf(tests))]),
    },
  ];
  return { setup: [], checks, coversSubfolders: false };
};

const ECOSYSTEMS: Ecosystem[] = [
  { manifest: /(?:^|\/)package\.json$/, detect: detectNode, readPackage: readNodePackage },
  { manifest: /(?:^|\/)(?:pyproject\.toml|setup\.(?:py|cfg)|(?:pytest|tox)\.ini|[\w-]*requirements[\w-]*\.txt)$/, detect: detectPython },
  { manifest: /(?:^|\/)Cargo\.toml$/, detect: detectCargo },
  { manifest: /(?:^|\/)go\.mod$/, detect: detectGo },
];
const NOT_A_PROJECT = /(?:^|\/)(?:fixtures?|__fixtures__|testdata|examples?|samples?|templates?|vendor|node_modules)\//;

export async function detectToolchain(root: string, tracked: readonly string[], changed: readonly string[]): Promise<Toolchain> {
  const found = await Promise.all(ECOSYSTEMS.map((ecosystem) => detectIn(ecosystem, root, tracked, changed)));
  const checks = await withMakeTargets(
    root,
    found.flatMap((toolchain) => toolchain.checks),
  );
  return {
    setup: found.flatMap(({ setup }) => setup),
    checks: CHECK_KINDS.flatMap((kind) => checks.filter((check) => check.kind === kind)),
  };
}

/** The root's project, and each project in a subfolder that the branch affects, for whatever no enclosing workspace does for it. */
async function detectIn(
  { manifest, detect, readPackage }: Ecosystem,
  root: string,
  tracked: readonly string[],
  changed: readonly string[],
): Promise<Toolchain> {
  const nested = new Set(tracked.filter((file) => manifest.test(file) && !NOT_A_PROJECT.test(file)).map(folderOf));
  const folders = [...nested].filter(isQuotable);
  const packages = await pLimit(16).map(folders, async (folder) => [folder, await readPackage?.(path.join(root, folder))] as const);
  const links = new PackageLinks(new Map(packages));
  const isChanged = (folder: string) => changed.some((file) => file.startsWith(`${folder}/`));
  const usersOfChanged = links.usersOf(folders.filter(isChanged));
  // A test script at the top runs the tests of untouched packages too.
  const tests = readPackage && folders.length > 1 ? tracked.filter((file) => /\.[cm]?[jt]sx?$/.test(file) && isRunnableTest(file)) : [];
  const hasTests = (folder: string) => tests.some((file) => file.startsWith(`${folder}/`));
  const needed = links.needsOf(folders.filter((folder) => isChanged(folder) || usersOfChanged.has(folder) || hasTests(folder)));

  const projects: (Detected & { folder: string })[] = [];
  for (const folder of ["", ...links.inOrder]) {
    const workspaces = projects.filter((outer) => outer.coversSubfolders && (outer.folder === "" || folder.startsWith(`${outer.folder}/`)));
    // In a workspace, a change to one package can break another.
    const isAffected =
      folder === "" ||
      isChanged(folder) ||
      workspaces.some(({ checks }) => usersOfChanged.has(folder) || !checks.some(({ kind }) => kind === "test"));
    // One that others need is built for them.
    if (!isAffected && !(workspaces.length > 0 && needed.has(folder))) continue;
    const own = await detect(path.join(root, folder), folder ? under(folder, tracked) : tracked);
    if (!own) continue;
    const isCovered = (kind: Check["kind"]) => workspaces.some((outer) => outer.checks.some((check) => check.kind === kind));
    const checks = own.checks.filter(({ kind }) => (isAffected || kind === "build") && !isCovered(kind));
    const needsInstall = workspaces.length === 0 && (checks.length > 0 || own.coversSubfolders);
    projects.push({ ...own, ...inFolder(folder, { setup: needsInstall ? own.setup : [], checks }), folder });
  }
  const checks = projects.flatMap((project) => project.checks);
  return { setup: checks.length > 0 ? projects.flatMap(({ setup }) => setup) : [], checks };
}

const under = (folder: string, files: readonly string[]): string[] =>
  files.filter((file) => file.startsWith(`${folder}/`)).map((file) => file.slice(folder.length + 1));

function inFolder(folder: string, { setup, checks }: Toolchain): Toolchain {
  if (!folder) return { setup, checks };
  const there = (command: string) => `cd ${quoted(folder)} && ${command}`;
  const moved = <T extends Command>(item: T): T => ({ ...item, name: `${item.name} (${folder})`, command: there(item.command) });
  const movedCheck = (check: Check): Check => ({
    ...moved(check),
    folder,
    runner: check.runner && there(check.runner),
    only(tests) {
      const command = check.only?.(under(folder, tests));
      return command && there(command);
    },
  });
  return { setup: setup.map(moved), checks: checks.map(movedCheck) };
}
