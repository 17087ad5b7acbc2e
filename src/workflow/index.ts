// The one entry to the engine, for the editor and the command line alike.
export type { Worktree } from "../git/worktrees";
export { chosenAgents, detectAgents } from "./agents";
export { decide, undoDecision } from "./decisions";
export { fixGap, gateIssue } from "./gate";
export type { Host, Target } from "./host";
export { implementIssue } from "./implement";
export { listOpenIssues, locateIssue } from "./issues";
export { previewGate } from "./preview";
export { linkBranch, listBases, listWorktrees, noteUserSave, openProject, readConcurrency, readFileAt, type Project } from "./project";
export { revertRound } from "./revert";
export { startIssue } from "./start";
export { listRuns, readRun, readStatuses, refreshIssueTexts, type IssueWorktree } from "./status";
