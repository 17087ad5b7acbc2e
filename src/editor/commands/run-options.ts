// "Run with Options": one list of the options, each changed in place, for one run.
import * as vscode from "vscode";
import { readRunOptions, type RunOptions } from "../../gate/options";
import { AGENTS, EFFORTS } from "../../gate/vocabulary";
import { titleOf, type Row } from "../model/row";
import { answerTo, objectionTo } from "../notify";
import { plainLine } from "../plain";
import type { Definition } from "../tasks/definition";

interface Question {
  label: string;
  hint: string;
  choices?: readonly (string | boolean)[];
}

const ON_OFF = [true, false];
const QUESTIONS: Record<keyof RunOptions, Question> = {
  policy: { label: "Policy", hint: "ac: ready once the criteria are met. a-plus: polish too", choices: ["ac", "a-plus"] },
  agent: { label: "Agent", hint: "Who reviews and fixes", choices: AGENTS },
  maxIterations: { label: "Pass limit", hint: "The most qa passes. 1 reviews and fixes nothing" },
  budget: { label: "Token budget", hint: "Uncached input, cache writes and output, for the whole run" },
  timeout: { label: "Timeout", hint: "Seconds for each phase" },
  models: { label: "Models", hint: "sonnet, or qa=opus,loop=sonnet" },
  efforts: { label: "Efforts", hint: `One of ${EFFORTS.join(", ")}, or qa=high,loop=low` },
  escalateEffort: { label: "Escalate effort", hint: "One tier higher from the second pass", choices: ON_OFF },
  base: { label: "Base", hint: "The branch that the work will be merged into" },
  mcp: { label: "MCP servers", hint: "Those named in run.mcpAllowlist", choices: ON_OFF },
  comment: { label: "Comment on the issue", hint: "Posts the report, under the ac policy", choices: ON_OFF },
};

type Value = Definition[keyof RunOptions];
const shown = (value: Value) =>
  value === undefined ? "as in the settings" : value === true ? "on" : value === false ? "off" : plainLine(String(value));

export async function askRunOptions(row: Row): Promise<Definition> {
  const chosen = new Map<keyof RunOptions, Value>();
  for (;;) {
    const options = (Object.keys(QUESTIONS) as (keyof RunOptions)[]).map((name) => ({
      name,
      label: QUESTIONS[name].label,
      description: shown(chosen.get(name)),
    }));
    const items: (vscode.QuickPickItem & { name?: keyof RunOptions })[] = [
      { label: "$(play) Run the gate" },
      { label: "For this run", kind: vscode.QuickPickItemKind.Separator },
      ...options,
    ];
    const { name } = await answerTo(vscode.window.showQuickPick(items, { title: titleOf(row), placeHolder: "Change an option, or run" }));
    if (!name) return Object.fromEntries([...chosen].filter(([, value]) => value !== undefined));
    chosen.set(name, await askValue(name, chosen.get(name)));
  }
}

/** Escape goes back to the list, with the value as it was. */
async function askValue(name: keyof RunOptions, current: Value): Promise<Value> {
  const { label: title, hint, choices } = QUESTIONS[name];
  if (choices) {
    const items = [...choices, undefined].map((value) => ({ value, label: shown(value) }));
    const picked = await vscode.window.showQuickPick(items, { title, placeHolder: hint });
    return picked ? picked.value : current;
  }
  const validateInput = (text: string) =>
    text.trim() ? objectionTo(() => readRunOptions({ [name]: text.trim() }, () => title)) : undefined;
  const typed = await vscode.window.showInputBox({ title, prompt: `${hint}.`, value: current?.toString(), validateInput });
  return typed === undefined ? current : typed.trim() || undefined;
}
