import { isLive } from "../gate/run";
import type { PanelState } from "./messages";

/** A new object for each request, so that asking for the same row twice works. */
export interface Revealed {
  id: string;
}

/** The review whose rows are on show, and what a person may do with them now. */
export interface Scope {
  runId: string;
  phase: number;
  canDecide: boolean;
  canFix: boolean;
}

/** Whether the worktree is in use, whichever run is on show. */
export const isBusy = ({ run, isLatest, runs }: PanelState): boolean => (run && isLatest ? isLive(run) : runs[0]?.state === "running");

export const canStart = (state: PanelState): boolean => !isBusy(state) && !state.worktree.missing;
