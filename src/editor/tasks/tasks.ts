// Every run in the editor is a task, however it was started: from a command, from Run Task or from tasks.json.
import path from "node:path";
import * as vscode from "vscode";
import { HARD_ERROR, STOP_REASONS } from "../../gate/stop-reasons";
import { messageOf, NoAgentError } from "../../gate/errors";
import type { Run } from "../../gate/run";
import { previewBlocks } from "../../report/preview";
import { renderText, unpainted } from "../../report/render-text";
import { reportBlocks } from "../../report/report";
import { previewGate, type Project } from "../../workflow";
import type { Model } from "../model/model";
import { agentsOf, outcomeFor, titleOf, type Row } from "../model/row";
import { notify, showError } from "../notify";
import type { Panels } from "../panels";
import { plainLine } from "../plain";
import { CHOOSE_AGENT } from "../remedies";
import { editorHost } from "../settings";
import { readFields, readRequest, TASK_TYPE, type Definition } from "./definition";
import { gateAll, isDue } from "./gate-all";
import { Jobs, refuseIfBusy, rowsFor } from "./jobs";
import { taskTerminal, type TaskIo } from "./terminal";
import { settleUnsaved } from "./unsaved";

type Folder = vscode.WorkspaceFolder | undefined;

/** The panel has the whole report. */
const LISTED_IN_TERMINAL = 50;

export class Tasks implements vscode.TaskProvider {
  readonly jobs: Jobs;
  private readonly provider = vscode.tasks.registerTaskProvider(TASK_TYPE, this);

  constructor(
    private readonly model: Model,
    private readonly panels: Panels,
  ) {
    this.jobs = new Jobs(model);
  }

  async provideTasks(): Promise<vscode.Task[]> {
    await this.model.loaded;
    const rows = this.model.rows.filter((row) => !row.missing);
    const tasks = rows.map((row) =>
      Object.assign(this.build(this.model.folderOf(row.project), this.naming(row)), { detail: titleOf(row) }),
    );
    return rows.length > 1 ? [...tasks, this.build(undefined, { command: "all" })] : tasks;
  }

  resolveTask(task: vscode.Task): vscode.Task {
    return this.build(typeof task.scope === "object" ? task.scope : undefined, task.definition as Definition, task);
  }

  /** Starts the gate on a worktree, or whatever else `more` asks for. */
  startOn(row: Row, more: Definition = {}): Promise<void> {
    return this.start(row.project, { ...this.naming(row), ...more });
  }

  start(project: Project | undefined, definition: Definition): Promise<void> {
    return this.startIn(project && this.model.folderOf(project), definition);
  }

  dispose(): void {
    this.provider.dispose();
  }

  /** The issue alone where that is enough, so that a task saved to tasks.json holds no local path. */
  private naming({ project, issue, path }: Row): Definition {
    const matches = this.model.repositoryOf(project)?.worktrees.filter((worktree) => worktree.issue === issue);
    return matches?.length === 1 && matches[0]?.path === path ? { issue } : { issue, worktree: path };
  }

  private async startIn(folder: Folder, definition: Definition): Promise<void> {
    const all = definition.command === "all";
    const rows = all ? this.model.rows.filter(isDue) : rowsFor(this.model, readRequest(this.model, folder, definition));
    refuseIfBusy(rows);
    // Before the task starts, since VS Code then saves every editor without asking.
    await settleUnsaved(this.model, rows);
    const task = this.build(folder, definition);
    if (!all) await untilEnded(task);
    await vscode.tasks.executeTask(task);
  }

  private build(folder: Folder, definition: Definition, configured?: vscode.Task): vscode.Task {
    const execution = new vscode.CustomExecution((resolved) =>
      Promise.resolve(taskTerminal((io) => this.execute(folder, resolved as Definition, io))),
    );
    // VS Code recognises a task from tasks.json by its definition object.
    const identity = configured?.definition ?? { type: TASK_TYPE, ...definition };
    const task = new vscode.Task(
      identity,
      folder ?? vscode.TaskScope.Workspace,
      configured?.name ?? nameOf(definition),
      TASK_TYPE,
      execution,
      [],
    );
    // The panel or the tree shows the run, so the terminal stays in the background.
    const reveal = definition.dryRun ? vscode.TaskRevealKind.Always : vscode.TaskRevealKind.Never;
    task.presentationOptions = { reveal, clear: true, echo: false };
    return task;
  }

  private async execute(folder: Folder, definition: Definition, io: TaskIo): Promise<number> {
    try {
      await this.model.loaded;
      if (readFields(definition).command === "all") return await gateAll(this.model, this.jobs, definition, io);
      const request = readRequest(this.model, folder, definition);
      if (request.dryRun) {
        const preview = await previewGate(request.project, request.target, request.options, { ...editorHost(), signal: io.signal });
        io.print(renderText(previewBlocks(preview), unpainted));
        return 0;
      }
      const run = await this.jobs.run(request, io, ({ worktree }) => this.panels.show(worktree, { preserveFocus: true }));
      io.print(`\n${renderText(reportBlocks(run, outcomeFor(run), { most: LISTED_IN_TERMINAL }), unpainted)}`);
      this.announce(run);
      return outcomeFor(run).exitCode;
    } catch (error) {
      if (error instanceof vscode.CancellationError || io.signal.aborted) return STOP_REASONS.CANCELLED.exitCode;
      io.print(messageOf(error));
      if (error instanceof NoAgentError) this.offerBuiltin(error, folder, definition);
      else showError(error);
      return HARD_ERROR;
    }
  }

  private announce(run: Run): void {
    const { ready, state, reason, headline } = outcomeFor(run);
    if (reason === "CANCELLED" || this.panels.isInView(run.worktree)) return;
    const level = ready || state === "implemented" ? "Information" : "Warning";
    notify(level, `#${run.number} ${plainLine(run.issue.title, 80)}. ${headline} (${agentsOf(run)}).`, {
      "Show Report": () => this.panels.show(run.worktree),
    });
  }

  private offerBuiltin(error: NoAgentError, folder: Folder, definition: Definition): void {
    // builtin can review, but it cannot implement an issue.
    const canServe = definition.command !== "run";
    notify("Warning", canServe ? `${error.message} Or use builtin, which runs the checks and tests with no model.` : error.message, {
      ...(canServe && { "Use builtin": () => this.startIn(folder, { ...definition, agent: "builtin" }) }),
      ...CHOOSE_AGENT,
    });
  }
}

const nameOf = ({ command = "ready", issue, worktree }: Definition): string =>
  command === "all" ? "ready all" : `${command}${issue ? ` #${issue}` : ""}${worktree ? ` in ${plainLine(path.basename(worktree))}` : ""}`;

/** A task's terminal outlives a quick run by a moment, and VS Code will not start a task that it takes to be active. */
function untilEnded(task: vscode.Task): Promise<void> {
  const isActive = () => vscode.tasks.taskExecutions.some((other) => other.task.source === TASK_TYPE && other.task.name === task.name);
  return new Promise((resolve) => {
    if (!isActive()) return resolve();
    const finish = () => {
      clearTimeout(timer);
      listener.dispose();
      resolve();
    };
    const listener = vscode.tasks.onDidEndTask(({ execution }) => execution.task.name === task.name && finish());
    const timer = setTimeout(finish, 3000);
  });
}
