// A run's report, as the comment on its issue.
import { setImmediate } from "node:timers/promises";
import { outcomeOf } from "../gate/outcome";
import type { Run } from "../gate/run";
import type { GitHub } from "../issue/github";
import type { Issue } from "../issue/read-issue";
import { COMMENT_SIGNATURE, issueComment } from "../report/comment";
import type { Host } from "./host";
import { gitHubOf } from "./issues";
import { publicMask, type Mask } from "./masking";
import type { Project } from "./project";

export class ReportComment {
  private readonly closing = new AbortController();
  private readonly github: GitHub;
  private send?: (body: string) => Promise<string>;

  constructor(
    private readonly project: Project,
    host: Host,
    private readonly issue: Issue,
  ) {
    this.github = gitHubOf(project, { ...host, signal: AbortSignal.any([this.closing.signal, ...(host.signal ? [host.signal] : [])]) });
  }

  /** Starts `gh`, which sends nothing until it has the report. */
  warmUp(): (body: string) => Promise<string> {
    return (this.send ??= this.github.startComment(this.issue, COMMENT_SIGNATURE));
  }

  /** Resolves to the comment's URL. */
  async post(run: Run, mask: Mask): Promise<string> {
    const { gaps, autoFixed } = outcomeOf(run);
    // Who can read it makes a difference to risks only.
    const isPrivate = [...gaps, ...autoFixed].some(({ category }) => category === "risk_gap") && (await this.github.isPrivate(this.issue));
    // Not in the same turn of the event loop as the views' own drawing of the result.
    await setImmediate();
    return this.warmUp()(issueComment(run, { isPrivate, scrub: publicMask(run, this.project.root, mask) }));
  }

  close(): void {
    this.closing.abort();
  }
}
