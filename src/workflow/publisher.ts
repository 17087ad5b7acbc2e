// A run's dealings with the outside: is the reviewed commit pushed, and the comment on the issue. Neither can fail the run.
import { messageOf } from "../gate/errors";
import type { Payload } from "../gate/events";
import { outcomeOf } from "../gate/outcome";
import type { Run } from "../gate/run";
import { compareWithPushed, findPushedCopy, type PushedCopy } from "../git/remote";
import type { CommentTarget } from "../issue/github";
import { COMMENT_SIGNATURE, issueComment } from "../report/comment";
import type { Host } from "./host";
import { gitHubOf } from "./issues";
import type { Job } from "./job";
import { publicMask, type Mask } from "./masking";

export class Publisher {
  pushed: Payload<"end">["pushed"];
  private copy?: Promise<PushedCopy | undefined>;
  private target?: Promise<CommentTarget>;
  private readonly giveUp = new AbortController();

  constructor(
    private readonly job: Job,
    private readonly host: Host,
  ) {}

  /** Makes the look-ups while the reviewer reads, so that the end of the run does not wait for them. */
  prepare(): void {
    const { project, config, worktree, base, issue, comment } = this.job.plan;
    if (worktree.branch) this.copy ??= this.job.beside(findPushedCopy(this.job.git, config, worktree.branch, base.branch));
    if (!comment || this.target) return;
    const signal = AbortSignal.any([this.giveUp.signal, ...(this.host.signal ? [this.host.signal] : [])]);
    this.target = this.job.beside(gitHubOf(project, { ...this.host, signal }).prepareComment(issue, COMMENT_SIGNATURE));
  }

  async checkPushed(): Promise<void> {
    const copy = await this.copy;
    this.pushed = copy && (await compareWithPushed(this.job.git, this.job.state.head, copy));
  }

  async postComment(): Promise<void> {
    const { log, plan, mask } = this.job;
    const { verdict, reason } = outcomeOf(log.run);
    if (!this.target || !verdict || reason === "CANCELLED") return this.giveUp.abort();
    try {
      log.emit({ type: "comment", url: await postReport(await this.target, log.run, plan.project.root, mask) });
    } catch (error) {
      log.note(`The report was not posted on the issue. ${mask(messageOf(error))}`);
    }
  }
}

export const postReport = (target: CommentTarget, run: Run, root: string, mask: Mask): Promise<string> =>
  target.post(issueComment(run, { isPrivate: target.isPrivate, scrub: publicMask(run, root, mask) }));
