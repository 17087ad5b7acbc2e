// Whether node_modules holds what the lockfile says. The manifest's ranges cannot tell: they also allow the version before a bump.
import { stat } from "node:fs/promises";
import path from "node:path";
import pLimit from "p-limit";
import * as z from "zod/mini";
import { readText, unlessMissing } from "../system/files";
import { parseJsonAs } from "../system/json";

const text = z.optional(z.string());
const flag = z.optional(z.boolean());
const NpmLock = z.object({
  packages: z.record(z.string(), z.object({ version: text, resolved: text, optional: flag, peer: flag, extraneous: flag })),
});

/** What each of the others writes when it installs. */
const INSTALL_RECORDS: Record<string, string[]> = { pnpm: [".modules.yaml"], yarn: [".yarn-integrity", ".yarn-state.yml"] };

/** False where the install left no record to compare with. */
export async function differsFromLockfile(folder: string, manager: string, lockfile: string): Promise<boolean> {
  const inModules = (name: string) => path.join(folder, "node_modules", name);
  if (manager === "npm") return npmDiffers(folder, lockfile);
  // Their installs change nothing when nothing is due, so a needless one costs little.
  const files = [path.join(folder, lockfile), ...(INSTALL_RECORDS[manager] ?? []).map(inModules)];
  const [locked, ...installs] = await Promise.all(files.map((file) => stat(file).catch(unlessMissing)));
  return installs.some((install) => install && locked && install.mtimeMs < locked.mtimeMs);
}

/** `npm ci` starts from nothing, so it is asked for only on a real difference. */
async function npmDiffers(folder: string, lockfile: string): Promise<boolean> {
  const read = async <T>(schema: z.ZodMiniType<T>, file: string) => parseJsonAs(schema, (await readText(path.join(folder, file))) ?? "");
  const recorded = (await read(NpmLock, "node_modules/.package-lock.json"))?.packages;
  const locked = recorded && (await read(NpmLock, lockfile))?.packages;
  if (!recorded || !locked) return false;
  const names = Object.keys({ ...locked, ...recorded }).filter((name) => name.includes("node_modules/"));
  const differences = await pLimit(16).map(names, async (name) => {
    const wanted = locked[name];
    if (!wanted || (wanted.resolved?.startsWith("git") && wanted.resolved !== recorded[name]?.resolved)) return true;
    // npm's record alone will not do: `--package-lock-only` rewrites it and installs nothing.
    const found = await read(z.object({ version: text }), `${name}/package.json`);
    if (!found) return !(wanted.optional || wanted.peer || wanted.extraneous);
    return wanted.version !== undefined && wanted.version !== found.version?.replace(/^v|\+.*/g, "");
  });
  return differences.includes(true);
}
