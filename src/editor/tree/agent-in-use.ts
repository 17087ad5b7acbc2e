import { detectAgents } from "../../workflow";
import type { Model } from "../model/model";
import { editorHost, optionsFromSettings } from "../settings";

/** The agent that a run would use now, or undefined if none is chosen and none is found. */
export async function agentInUse(model: Model): Promise<string | undefined> {
  const project = model.repositories[0]?.project;
  const chosen = optionsFromSettings(project && model.folderOf(project)).agent;
  if (chosen) return [...new Set(Object.values(chosen))].join(", ");
  const agents = await detectAgents(project, editorHost());
  return agents.find(({ automatic, detection }) => automatic && detection.found)?.name;
}
