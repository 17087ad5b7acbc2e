// Keeps the files that are in no commit safe from an agent.

import { listed } from "../gate/words";
import { backUp, restore, type OnChange } from "../store/backups";
import { SETTINGS_FILE } from "../store/settings";
import { forgetSaves, readSaves } from "../store/user-saves";
import { relativeInside } from "../system/paths";
import { filesUnder } from "../system/walk";
import { issueFile } from "./issues";
import type { Job } from "./job";
import { localFiles } from "./local-files";

export async function guardUsersFiles(job: Job, work: () => Promise<void>): Promise<void> {
  const { project, worktree } = job.plan;
  await forgetSaves(project, worktree.path);
  job.state = await job.expectUnchanged();
  const untracked = job.usersUntracked;
  const ignored = new Set((await localFiles(job)).filter((file) => !/generated/i.test(file)));
  await backUp(project, worktree.path, [...untracked, ...ignored, ...(await gatesOwnInputs(job))]);
  try {
    await work();
  } finally {
    const saved = await readSaves(project, worktree.path);
    const runStart = Date.parse(job.log.run.startedAt);
    // An ignored file that was already being written during this run is a check's report, or a server's database.
    await restoreUsersFiles(job, (file, writtenAt) =>
      saved.has(file) || (ignored.has(file) && writtenAt >= runStart) ? "leave" : "put back",
    );
  }
}

/** Also at the start of a run, for what an agent did before its gate was killed. A change may be the user's by then. */
export async function restoreUsersFiles({ plan, log }: Job, onChange: OnChange = () => "keep both"): Promise<void> {
  const { files, otherVersions } = await restore(plan.project, plan.worktree.path, onChange);
  if (files.length > 0)
    log.note(`Your untracked files were changed or deleted while an agent worked, and were put back: ${listed(files)}.`);
  if (otherVersions)
    log.note(`The other version of each untracked file that changed is in ${relativeInside(plan.project.root, otherVersions)}.`);
}

/** In the main checkout an agent is beside the files that judge it. One that does not exist is listed, so that it cannot be made. */
async function gatesOwnInputs({ git, plan }: Job): Promise<string[]> {
  if (!plan.worktree.isMain) return [];
  const files = new Set([SETTINGS_FILE, issueFile(plan.issue.number)]);
  for await (const file of filesUnder(git.folder, ".sequant/issues")) files.add(file);
  return [...files];
}
