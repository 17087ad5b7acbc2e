// Submodules as part of what the checks need.
import { withPaths, type Command } from "../checks/check";
import { listed } from "../gate/words";
import { isOnlyLocal, listSubmodules } from "../git/submodules";
import type { Job } from "./job";

/** A new worktree starts with empty ones. Resolves to the command that fills those which the user has elsewhere. */
export async function submoduleSetup({ git, plan, tracked, files, log }: Job): Promise<Command[]> {
  const submodules = await listSubmodules(git, plan.config, tracked.all);
  for (const submodule of submodules) {
    if (submodule.checkedOut && files.some(({ path }) => path === submodule.path) && (await isOnlyLocal(git, submodule)))
      log.note(`The branch moves the submodule ${submodule.path} to a commit that is not pushed. Push that before you merge.`);
  }
  const empty = submodules.filter(({ checkedOut }) => !checkedOut);
  const unused = empty.filter(({ inUse }) => !inUse).map(({ path }) => path);
  if (unused.length > 0) log.note(`Submodules that are not initialised were left empty: ${listed(unused)}.`);
  const wanted = empty.filter(({ inUse }) => inUse).map(({ path }) => path);
  const command = withPaths("git submodule update --init --recursive --", wanted);
  return command ? [{ name: "submodules", command }] : [];
}
