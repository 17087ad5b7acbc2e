import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { plainText } from "../../report/format";

/** VS Code says "failed to launch" of a process that gives an exit code within half a second, and "not ready" can be that quick. */
const LAUNCH_MS = 1200;
const CTRL_C = "\x03";

export interface TaskIo {
  /** Aborted when the task is ended. */
  signal: AbortSignal;
  print: (text: string) => void;
}

/** The terminal of a task whose work happens in the extension host. `work` gives the exit code, and never rejects. */
export function taskTerminal(work: (io: TaskIo) => Promise<number>): vscode.Pseudoterminal {
  const output = new vscode.EventEmitter<string>();
  const exit = new vscode.EventEmitter<number>();
  const controller = new AbortController();
  const print = (text: string) => output.fire(`${plainText(text)}\n`.replaceAll("\n", "\r\n"));
  const run = async () => {
    const openedAt = Date.now();
    const code = await work({ signal: controller.signal, print });
    if (code !== 0) await sleep(Math.max(0, openedAt + LAUNCH_MS - Date.now()));
    exit.fire(code);
  };
  return {
    onDidWrite: output.event,
    onDidClose: exit.event,
    open: () => void run(),
    close: () => controller.abort(),
    handleInput: (keys) => keys.includes(CTRL_C) && controller.abort(),
  };
}
