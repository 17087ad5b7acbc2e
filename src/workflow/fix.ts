// One fix round: the checks' own fix commands first, since they cost nothing, then the fixer for what is left.
import { dependenciesWrittenSince } from "../checks/dependencies";
import { hasPassed } from "../gate/check-gaps";
import { Stop } from "../gate/errors";
import { isLockfile } from "../gate/file-kinds";
import { FIX_INSTRUCTIONS, fixMessage } from "../gate/prompts/edit";
import type { CheckResult, Gap } from "../gate/records";
import { counted } from "../gate/words";
import { Git } from "../git/git";
import { readWorktreeState } from "../git/worktree-state";
import type { AuditedRound } from "../store/ledger";
import type { Checker } from "./checking";
import { askToEdit, commitEdits } from "./editing";
import type { Job } from "./job";
import type { Phase } from "./phase";
import { guardUsersFiles } from "./users-files";
import { Workbench } from "./workbench";

export const canFix = ({ plan }: Job, { checks }: Checker, gap: Gap): boolean =>
  plan.staff.loop?.agent !== undefined || checks.some(({ name, fix }) => fix && name === gap.check?.name);

/** `results` are the checks as the last review saw them. */
export function fixRound(phase: Phase, checker: Checker, gaps: readonly Gap[], results: readonly CheckResult[]): Promise<void> {
  const { job } = phase;
  return phase.attempt(async () => {
    const failing = checker.checks.filter(({ name }) => results.some((result) => result.name === name && !hasPassed(result)));
    const round: AuditedRound = {
      branch: job.plan.worktree.branch,
      before: job.state.head,
      failing: failing.map(({ name, kind }) => ({ name, kind })),
    };
    await job.remember(({ rounds }) => ({ rounds: [...rounds, round] }));
    const findEditedDependencies = failing.length > 0 ? await watchDependencies(phase, checker) : undefined;
    try {
      await guardUsersFiles(phase, () => mend(phase, checker, gaps, results));
      await commitEdits(phase, commitMessage(job.plan.issue.number, gaps), "LOOP_FAILED");
    } catch (error) {
      throw error instanceof Stop && error.reason === "AGENT_ERROR" ? new Stop("LOOP_FAILED", error.message) : error;
    } finally {
      await settle(job, { ...round, suspicions: await findEditedDependencies?.() });
    }
    phase.end();
  });
}

async function mend(phase: Phase, checker: Checker, gaps: readonly Gap[], results: readonly CheckResult[]): Promise<void> {
  const bench = new Workbench(phase, phase.job.git.folder);
  const fixable = checker.checks.filter(({ name, fix }) => fix && gaps.some((gap) => gap.check?.name === name));
  const runFixes = async () => {
    for (const { name, fix = "" } of fixable) {
      phase.activity(`Running ${fix}`);
      await bench.run({ name, command: fix });
    }
  };
  if (fixable.length > 0) await phase.step("fix-commands", runFixes, () => ({ detail: counted(fixable.length, "command") }));
  if (!phase.agent) return;

  const latest = new Map(results.map((result) => [result.name, result]));
  for (const check of fixable) latest.set(check.name, await bench.check(check));
  const isMended = (gap: Gap) => fixable.some(({ name }) => name === gap.check?.name && latest.get(name)?.status === "passed");
  const left = gaps.filter((gap) => !isMended(gap));
  if (left.length > 0)
    await askToEdit(phase, phase.agent, checker, FIX_INSTRUCTIONS, (material) => fixMessage(material, left, [...latest.values()]));
}

/** Such an edit is in no commit, so the check would pass on this machine alone. */
async function watchDependencies({ job, index }: Phase, checker: Checker): Promise<() => Promise<AuditedRound["suspicions"]>> {
  const writtenSince = (time: number) => dependenciesWrittenSince(job.git.folder, job.state.ignored, time);
  // Some test commands generate code there.
  const byChecks = new Set(await writtenSince(checker.startedAt));
  const started = Date.now();
  return async () => {
    const reinstalled = job.log.run.phases[index]?.round?.files.some(({ path }) => isLockfile(path));
    const files = reinstalled ? [] : (await writtenSince(started)).filter((file) => !byChecks.has(file)).slice(0, 10);
    const remedy = "Install the dependencies afresh, then accept this and run the gate again.";
    return files.length > 0 ? [{ what: "edited installed dependencies while a check failed", files, remedy }] : undefined;
  };
}

/** A round that left edits uncommitted stays open, so that they are audited once somebody commits them. */
async function settle(job: Job, round: AuditedRound): Promise<void> {
  const { head, changed, untracked } = job.state.head === round.before ? await readWorktreeState(new Git(job.git.folder)) : job.state;
  const isOpen = head === round.before && changed.length > 0;
  const didNothing = head === round.before && !isOpen && !round.suspicions;
  const isThis = ({ branch, before, after }: AuditedRound) => branch === round.branch && before === round.before && !after;
  const settled = didNothing ? [] : [{ ...round, ...(isOpen ? { leftChanged: [...changed, ...untracked] } : { after: head }) }];
  await job.remember(({ rounds }) => ({ rounds: [...rounds.filter((other) => !isThis(other) || other.suspicions), ...settled] }));
}

/** Ids only: a model's description could close an issue, ping somebody, or publish a risk. */
const commitMessage = (issue: number, gaps: readonly Gap[]): string =>
  `fix: address review gaps for #${issue}\n\nA fix round of the Sequant ready gate, for:\n${gaps.map((gap) => `- ${gap.id} (${gap.category})\n`).join("")}`;
