import * as vscode from "vscode";
import { isLive } from "../gate/run";
import { noteUserSave } from "../workflow";
import { inBackground } from "./log";
import type { Model } from "./model/model";

/** Tells a live run, whoever drives it, which files a person saved, so that they are not committed as the fixer's work. */
export function reportUserSaves(model: Model): vscode.Disposable {
  const saved = ({ uri }: { uri: vscode.Uri }) => {
    const row = model.rowHolding(uri);
    if (row?.run && isLive(row.run)) inBackground(noteUserSave(row.project, row.run, model.paths.realPathOf(uri)));
  };
  return vscode.Disposable.from(vscode.workspace.onDidSaveTextDocument(saved), vscode.workspace.onDidSaveNotebookDocument(saved));
}
