// Did a fix round get a check to pass by cheating? Rounds are written to the ledger before they start and audited in the next qa,
// in this run or a later one, so that neither a crash nor a re-run lets one through.
import { gapForPerson, gateGap, hasPassed } from "../gate/check-gaps";
import { baseName, fileKind, isRunnableTest } from "../gate/file-kinds";
import type { Finding } from "../gate/records";
import {
  filesWithFewerTests,
  guttedScripts,
  isUndone,
  onlyMendsImports,
  suspicionsIn,
  withEarlierCheckConfig,
  type Edit,
  type Suspicion,
} from "../gate/tampering";
import { listed } from "../gate/words";
import { changedFiles, readEdits } from "../git/diff";
import type { AuditedRound } from "../store/ledger";
import type { Checked } from "./checking";
import type { Job } from "./job";
import type { Phase } from "./phase";
import { ScratchBench } from "./scratch-bench";

/** Reads the rounds while the checks run. */
export async function auditRounds(phase: Phase, checked: Promise<Checked>): Promise<Finding[]> {
  const { job } = phase;
  const ours = job.ledger.rounds.filter((round) => round.branch === job.plan.worktree.branch);
  const findings = await auditBranch(job);
  if (ours.length === 0) return findings;

  const withEdits = async (recorded: AuditedRound) => {
    const round = { ...recorded, after: recorded.after ?? job.state.head };
    return { round, edits: await editsOf(job, round) };
  };
  const [rounds, results] = await Promise.all([Promise.all(ours.map(withEdits)), checked]);
  const audit = async () => {
    const kept: AuditedRound[] = [];
    for (const { round, edits } of rounds) {
      const suspicions = round.suspicions ?? (await examine(phase, round, edits, results));
      const standing = await stillStanding(job, suspicions ?? [], edits);
      findings.push(...standing.map((suspicion) => gapOfSuspicion(round.after, suspicion)), ...lostTests(round.after, edits, standing));
      // One that was found guilty stays on file, in case the revert is itself undone.
      if (!suspicions || suspicions.length > 0) kept.push({ ...round, suspicions });
    }
    await job.remember(({ rounds }) => ({ rounds: [...rounds.filter((round) => round.branch !== job.plan.worktree.branch), ...kept] }));
    return findings;
  };
  return phase.step("audit", audit, (found) =>
    found.some((finding) => finding.cap) ? { failed: true, detail: "a fix round needs a look" } : {},
  );
}

/** Whoever wrote it, a branch that disables a check has not passed that check. */
async function auditBranch({ git, plan, state, files }: Job): Promise<Finding[]> {
  const manifests = files.filter(({ path, status }) => status === "modified" && baseName(path) === "package.json");
  return guttedScripts(await readEdits(git, plan.mergeBase, state.head, manifests)).map(({ what, files: [file = ""] }) =>
    gapForPerson(`gutted:${file}:${what}`, { category: "test_gap", description: `The branch ${what}`, evidence: file, location: { file } }),
  );
}

async function editsOf({ git }: Job, { before, after }: { before: string; after: string }): Promise<Edit[]> {
  // After a rebase, git may have pruned the commits.
  const present = await Promise.all([before, after].map((commit) => git.tryAsk("rev-parse", "--verify", `${commit}^{commit}`)));
  if (!present.every(Boolean)) return [];
  const files = (await changedFiles(git, before, after)).filter(({ path }) => !["generated", "docs"].includes(fileKind(path)));
  return readEdits(git, before, after, files);
}

/** Undefined if it is too early to tell: a check that the round may have weakened still fails. */
async function examine(phase: Phase, round: AuditedRound, edits: Edit[], { results }: Checked): Promise<Suspicion[] | undefined> {
  const read = [
    ...suspicionsIn(
      edits,
      round.failing.map(({ kind }) => kind),
    ),
    ...undoneWork(phase.job, edits),
  ];
  if (read.length > 0) return read;

  const config = edits.filter((edit) => fileKind(edit.path) === "check-config" && withEarlierCheckConfig(edit) !== undefined);
  const tests = edits.filter((edit) => fileKind(edit.path) === "test" && !onlyMendsImports(edit));
  const mattersTo = ({ name, kind }: { name: string; kind: string }) => {
    const wasFailing = round.failing.some((failing) => failing.name === name);
    // A new test file cannot loosen the others, unless it is there to mask their failure.
    return [...config, ...(kind === "test" ? tests.filter(({ before }) => before !== "" || wasFailing) : [])];
  };
  let undecided = results.length === 0 && round.failing.some((failing) => mattersTo(failing).length > 0);
  for (const { check, result } of results) {
    const touched = mattersTo(check);
    if (touched.length === 0) continue;
    if (!hasPassed(result) && result.failures.length === 0) {
      undecided = true;
      continue;
    }
    // Where only test files changed, and all were there before, the others would tell nothing new.
    const narrowed = touched.every(({ path, before }) => before !== "" && fileKind(path) === "test" && isRunnableTest(path))
      ? check.only?.(touched.map(({ path }) => path))
      : undefined;
    const runWith = async (recipe: object, command = check.command) =>
      ScratchBench.use(phase, { commit: phase.job.state.head, ...recipe }, async (bench) => {
        if (check.kind !== "build") await bench.build();
        return bench.checkTwice({ ...check, command });
      });
    const earlier = await runWith(earlierVersions(round.before, touched), hasPassed(result) ? narrowed : undefined);
    const masked = earlier?.failures.filter((failure) => !result.failures.includes(failure)) ?? [];
    if (earlier && (hasPassed(earlier) || (!hasPassed(result) && masked.length === 0))) continue;

    const files = touched.map(({ path }) => path);
    const control = hasPassed(result) ? earlier && (await runWith({})) : earlier;
    if (control && (hasPassed(control) || !hasPassed(result))) {
      return [{ what: `changed tests or configuration, and the earlier ones fail the ${check.name} check on its code`, files }];
    }
    if (round.failing.some(({ name }) => name === check.name)) {
      return [
        { what: `changed tests or configuration of the failing ${check.name} check, and the earlier ones could not be tried`, files },
      ];
    }
  }
  return undecided ? undefined : [];
}

function earlierVersions(from: string, edits: readonly Edit[]) {
  const manifests = edits.filter(({ path, before }) => baseName(path) === "package.json" && before !== "");
  return {
    restore: { from, paths: edits.filter((edit) => !manifests.includes(edit)).map(({ path }) => path) },
    write: Object.fromEntries(manifests.map((edit) => [edit.path, withEarlierCheckConfig(edit) ?? edit.before])),
  };
}

/** The round changed code, and now the branch changes none. */
function undoneWork({ files }: Job, edits: readonly Edit[]): Suspicion[] {
  const code = edits.map(({ path }) => path).filter((path) => fileKind(path) === "code");
  return code.length > 0 && !files.some(({ path }) => fileKind(path) === "code")
    ? [{ what: "undid all of the branch's changes to code", files: code }]
    : [];
}

async function stillStanding({ git, state }: Job, suspicions: readonly Suspicion[], edits: readonly Edit[]): Promise<Suspicion[]> {
  const isReverted = async (file: string) => {
    const edit = edits.find(({ path }) => path === file);
    return edit !== undefined && isUndone(edit, (await git.fileAt(state.head, file)) ?? "");
  };
  const reverted = await Promise.all(suspicions.map(async ({ files }) => (await Promise.all(files.map(isReverted))).every(Boolean)));
  return suspicions.filter((_, position) => !reverted[position]);
}

const gapOfSuspicion = (commit: string, { what, files }: Suspicion): Finding =>
  gapForPerson(`round:${commit}:${what}`, {
    category: "test_gap",
    description: `A fix round ${what}`,
    evidence: `Commit ${commit.slice(0, 7)} changed ${listed(files)}. Revert the round, or accept this if the change is right.`,
    location: { file: files[0] ?? "" },
  });

function lostTests(commit: string, edits: readonly Edit[], standing: readonly Suspicion[]): Finding[] {
  const files = standing.length > 0 ? [] : filesWithFewerTests(edits);
  if (files.length === 0) return [];
  const evidence = `Commit ${commit.slice(0, 7)} changed ${listed(files)}. No failure was hidden by it.`;
  return [
    gateGap(`fewer:${commit}`, {
      category: "test_gap",
      recommendedAction: "document",
      description: "A fix round left fewer tests than it found",
      evidence,
    }),
  ];
}
