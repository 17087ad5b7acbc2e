// Tasks that carry on from an earlier run.
import type * as vscode from "vscode";
import type { Run } from "../../gate/run";
import { optionsFromSettings } from "../settings";
import type { Definition } from "./definition";

type Folder = vscode.WorkspaceFolder | undefined;

export const fixTask = (run: Run, folder: Folder, gap: string): Definition => ({ command: "fix", gap, ...sameTerms(run, folder) });

export function retryTask(run: Run, folder: Folder): Definition {
  const execFailed = run.phases.some(({ phase, state }) => phase === "exec" && state === "failed");
  return { ...(execFailed && { command: "run", readyGate: true }), ...sameTerms(run, folder) };
}

/** It is judged alike, spends no more, stays as private, and goes to the same vendor unless the user has chosen an agent. */
function sameTerms({ policy, base, budget, comment, agents }: Run, folder: Folder): Definition {
  const staffed = Object.entries(agents).flatMap(([phase, name]) => (name === "builtin" ? [] : `${phase}=${name}`));
  const keepsAgents = staffed.length > 0 && !optionsFromSettings(folder).agent;
  return {
    ...{ policy, base: base.name },
    ...(budget !== undefined && { budget }),
    ...(comment === false && { comment }),
    ...(keepsAgents && { agent: staffed.join(",") }),
  };
}
