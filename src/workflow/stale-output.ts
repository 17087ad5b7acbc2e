// Finds what an earlier build left in the worktree and this pass's build did not write. It can stand in for code that is gone.
import { lstat } from "node:fs/promises";
import path from "node:path";
import type { Check } from "../checks/check";
import { baseName, groupByName, isToolOutput } from "../gate/file-kinds";
import { unlessMissing } from "../system/files";
import { filesUnder } from "../system/walk";
import type { Job } from "./job";

const OUTPUT_FOLDER = /(?:^|\/)(?:build|dist|lib|out)\/$/;

/** Ignored files and folders, if `checks` can make them anew. */
export async function findStaleOutput({ git, state, tracked }: Job, checks: readonly Check[], startedAt: number): Promise<string[]> {
  const usesMake = checks.some(({ command }) => /\bmake\b/.test(command));
  if (!usesMake && !checks.some(({ kind }) => kind === "build")) return [];
  const isOld = async (file: string) => ((await lstat(path.join(git.folder, file)).catch(unlessMissing))?.ctimeMs ?? Infinity) < startedAt;
  // A Makefile often does not know that an object depends on a header.
  const isOldObject = async (file: string) => usesMake && file.endsWith(".o") && (await isOld(file));
  let hasSource: ReturnType<typeof sourcesAmong> | undefined;

  async function isStale(entry: string): Promise<boolean> {
    if (!OUTPUT_FOLDER.test(entry) || isToolOutput(entry)) return isOldObject(entry);
    hasSource ??= sourcesAmong(tracked.all);
    for await (const file of filesUnder(git.folder, entry)) {
      // An incremental build rightly leaves the output of a source that has not changed.
      if ((await isOldObject(file)) || (!hasSource(file.slice(entry.length)) && (await isOld(file)))) return true;
    }
    return false;
  }
  const stale = [];
  for (const entry of state.ignored) if (await isStale(entry)) stale.push(entry);
  return stale;
}

/** `a/util.d.ts` may come from `src/a/util.ts`. */
function sourcesAmong(tracked: Iterable<string>): (output: string) => boolean {
  const bare = (file: string) => `/${file}`.replace(/(?:\.d)?\.\w+(?:\.map)?$/, "");
  const byName = groupByName([...tracked].map(bare));
  return (output) => byName.get(baseName(bare(output)))?.some((source) => source.endsWith(bare(output))) ?? false;
}
