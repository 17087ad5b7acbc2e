import { chosenAgents, detectAgents } from "../../workflow";
import type { Model } from "../model/model";
import { editorHost, optionsFromSettings } from "../settings";

/** The agent that a run would use now, or undefined if none is chosen and none is found. */
export async function agentInUse(model: Model): Promise<string | undefined> {
  const project = model.repositories[0]?.project;
  const inEditor = optionsFromSettings(project && model.folderOf(project)).agent;
  const chosen = inEditor ? Object.values(inEditor) : project ? await chosenAgents(project) : [];
  if (chosen.length > 0) return [...new Set(chosen)].join(", ");
  const agents = await detectAgents(project, editorHost());
  return agents.find(({ automatic, detection }) => automatic && detection.found)?.name;
}
