// Buttons that do what an error's message tells the user to do.
import path from "node:path";
import * as vscode from "vscode";
import { messageOf } from "../gate/errors";
import { SETTINGS_FILE, defaultOptions, openProject } from "../workflow";

export const CHOOSE_AGENT = { "Choose Agent": () => vscode.commands.executeCommand("sequantGate.chooseAgent") };

export function remediesFor(message: string): Record<string, () => unknown> {
  if (message.replace(/^In /, "").startsWith(SETTINGS_FILE)) return { "Open settings.json": () => openSettingsAt(message) };
  return /choose another agent/i.test(message) ? CHOOSE_AGENT : {};
}

/** The message does not say which repository's file it is about, so each is read again. */
async function openSettingsAt(message: string): Promise<void> {
  const opened = await Promise.allSettled((vscode.workspace.workspaceFolders ?? []).map(({ uri }) => openProject(uri.fsPath)));
  const projects = opened.flatMap((result) => (result.status === "fulfilled" ? [result.value] : []));
  const faults = await Promise.all(projects.map((project) => defaultOptions(project).catch(messageOf)));
  const project = projects[faults.indexOf(message)] ?? projects[0];
  if (!project) return;
  const document = await vscode.workspace.openTextDocument(path.join(project.root, SETTINGS_FILE));
  const position = faultIn(document, message);
  await vscode.window.showTextDocument(document, { selection: new vscode.Range(position, position) });
}

/** A syntax error gives its line. Any other names a key, such as `run.phases.qa.model`, which is followed name by name. */
function faultIn(document: vscode.TextDocument, message: string): vscode.Position {
  const [, line, column] = /at line (\d+), column (\d+)/.exec(message) ?? [];
  if (line) return new vscode.Position(Number(line) - 1, Number(column) - 1);
  const names = /, (\S+) must be/.exec(message)?.[1]?.split(".") ?? [];
  return document.positionAt(names.reduce((from, name) => Math.max(from, document.getText().indexOf(`${name}"`, from)), 0));
}
