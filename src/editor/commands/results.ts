// What a person does about a result. The tree, Problems, the palette and the panel all end up here.
import * as vscode from "vscode";
import { awaitsPerson } from "../../gate/assessment";
import { UserError } from "../../gate/errors";
import type { Run } from "../../gate/run";
import { shortCommit, counted } from "../../gate/words";
import { MAX_REASON_LENGTH } from "../../webview/messages";
import { decide, revertRound, undoDecision } from "../../workflow";
import { fileAtCommit } from "../documents";
import type { Model } from "../model/model";
import { isBusy, openGaps, outcomeFor, phaseName, type Row } from "../model/row";
import { answerTo, notify } from "../notify";
import { plainLine } from "../plain";
import { editorHost } from "../settings";
import type { Definition } from "../tasks/definition";
import { settleUnsaved } from "../tasks/unsaved";
import { resultOf } from "./subject";

interface Item {
  id: string;
  text: string;
}

const asItems = (list: ({ id: string } & ({ text: string } | { description: string }))[]): Item[] =>
  list.map((each) => ({ id: each.id, text: "text" in each ? each.text : each.description }));

/** What each action applies to. */
const ITEMS = {
  "gap that can be fixed": (run: Run) => asItems(openGaps(run).filter((gap) => gap.fixable)),
  "open gap": (run: Run) => asItems(openGaps(run)),
  "pending criterion": (run: Run) => asItems(outcomeFor(run).criteria.filter(awaitsPerson)),
  "decision to undo": (run: Run) =>
    asItems([...outcomeFor(run).gaps.filter((gap) => gap.accepted), ...outcomeFor(run).criteria.filter((each) => each.confirmed)]),
};

export async function chooseItem(row: Row, id: string | undefined, kind: keyof typeof ITEMS): Promise<Item> {
  const items = ITEMS[kind](resultOf(row)).filter((item) => id === undefined || item.id === id);
  const [first] = items;
  if (!first) throw new UserError(`The latest result of #${row.issue} has no ${id ? "such " : ""}${kind}.`);
  if (id) return first;
  const picks = items.map((item) => ({ item, label: plainLine(item.text), description: plainLine(item.id) }));
  return (await answerTo(vscode.window.showQuickPick(picks, { title: `#${row.issue}`, placeHolder: `Pick the ${kind}` }))).item;
}

export async function askReason(title: string, item: Item, placeHolder: string): Promise<string> {
  const validateInput = (text: string) =>
    !text.trim()
      ? "Give a reason: it shows in the report."
      : text.length > MAX_REASON_LENGTH
        ? `At most ${MAX_REASON_LENGTH} characters.`
        : undefined;
  const options = { title, prompt: plainLine(item.text), placeHolder, validateInput, ignoreFocusOut: true };
  return (await answerTo(vscode.window.showInputBox(options))).trim();
}

/** With no reason, it undoes the decision. `runId` is the result that the person was looking at. */
export async function recordDecision(model: Model, row: Row, runId: string, id: string, reason?: string): Promise<void> {
  requireLatest(model, row, runId);
  const target = { issue: row.issue, worktree: row.path };
  await (reason === undefined
    ? undoDecision(row.project, target, id, editorHost())
    : decide(row.project, target, id, reason, editorHost()));
  await model.repositoryOf(row.project)?.refreshRuns();
}

export function requireLatest(model: Model, row: Row, runId: string): void {
  if (model.rowAt(row.path)?.run?.id !== runId) throw new UserError(`#${row.issue} has a newer run. Look at its result first.`);
}

/** A run that follows from another is judged by the same policy, against the same base. */
const sameTerms = (run: Run): Definition => ({ policy: run.policy, base: run.base.name });

export const fixTask = (run: Run, gap: string): Definition => ({ command: "fix", gap, ...sameTerms(run) });

export function retryTask(run: Run): Definition {
  const execFailed = run.phases.some(({ phase, state }) => phase === "exec" && state === "failed");
  return { ...(execFailed && { command: "run", readyGate: true }), ...sameTerms(run) };
}

export function stop(row: Row): void {
  if (row.job) row.job.cancel();
  else if (isBusy(row)) throw new UserError(`The run of #${row.issue} was started in a terminal or another window. Stop it there.`);
}

function roundOf(run: Run, index: number | undefined) {
  const phase = run.phases.find((each) => each.index === index);
  if (!phase?.round) throw new UserError("That pass committed nothing.");
  return { ...phase.round, index: phase.index, name: `#${run.number} ${phaseName(phase)}` };
}

/** One of the round's files, or all of them. */
export async function openDiff(row: Row, run: Run, phase: number | undefined, file?: number): Promise<void> {
  const { before, after, files, name } = roundOf(run, phase);
  const chosen = file === undefined ? files : files.slice(file, file + 1);
  const sides = (path: string) => [fileAtCommit(row, before, path), fileAtCommit(row, after, path)] as const;
  const [only] = chosen;
  if (only && chosen.length === 1) {
    await vscode.commands.executeCommand("vscode.diff", ...sides(only.path), plainLine(`${only.path} (${name})`));
    return;
  }
  const changes = chosen.map(({ path, status }) => {
    const [left, right] = sides(path);
    return [right, status === "added" ? undefined : left, status === "deleted" ? undefined : right];
  });
  await vscode.commands.executeCommand("vscode.changes", name, changes);
}

export async function confirmRevert(run: Run, phase: number | undefined): Promise<void> {
  const { files, name } = roundOf(run, phase);
  const detail = `A new commit undoes its changes to ${counted(files.length, "file")}. No history is rewritten.`;
  await answerTo(vscode.window.showWarningMessage(`Revert ${name}?`, { modal: true, detail }, "Revert"));
}

export async function revert(model: Model, row: Row, run: Run, phase: number | undefined): Promise<void> {
  const { index, name } = roundOf(run, phase);
  await settleUnsaved(model, [row]);
  const commit = await revertRound(row.project, run, index);
  await model.repositoryOf(row.project)?.refresh();
  notify("Information", `Reverted ${name} in the new commit ${shortCommit(commit)}.`);
}
