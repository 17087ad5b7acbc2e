// "Can I merge this?", and what to do next.
import { awaitsPerson } from "../gate/assessment";
import type { Outcome } from "../gate/outcome";
import type { Run } from "../gate/run";
import { pushWarning } from "../report/cautions";
import { mergeCommand } from "../report/merge-command";
import { jumpTo } from "./focus";
import { mark, RUN_MARKS, STOPPED, type Mark } from "./labels";
import type { PanelState } from "./messages";
import { Banner } from "./parts/banner";
import { Button, CopyButton } from "./parts/button";
import { Notice } from "./parts/section";
import { Code, Commit, Prose } from "./parts/text";
import { Moment } from "./parts/time";
import { canStart } from "./scope";
import { Tally } from "./tally";
import { phaseTitle } from "./timeline";

interface Props {
  state: PanelState;
  run: Run;
  outcome: Outcome;
}

const OUTDATED = { commit: "Outdated: the branch has moved since this run", issue: "Outdated: the issue has changed since this run" };

/** A result that no longer holds is never green, and offers no merge command. */
export function Verdict(props: Props) {
  const { state, run, outcome } = props;
  if (!state.isLatest) {
    return (
      <Banner mark={mark("history", "neutral", "You are viewing an earlier run")}>
        <p>
          On <Moment at={run.startedAt} /> the result was “{outcome.headline}”.
        </p>
        <Prose text={outcome.detail} />
        <Tally outcome={outcome} />
        <div class="actions">
          <Button look="primary" message={{ type: "show-run" }}>
            Show the latest run
          </Button>
        </div>
      </Banner>
    );
  }
  return (
    <Banner mark={state.outdated ? mark("history", "warning", OUTDATED[state.outdated]) : headline(props)}>
      {state.outdated ? (
        <p>
          The result was “{outcome.headline}”. Run the gate again to judge{" "}
          {state.outdated === "commit" ? <Commit sha={state.worktree.head} /> : "the issue as it reads now"}.
        </p>
      ) : (
        <>
          <Prose text={outcome.detail} />
          <p>{outcome.advice}</p>
        </>
      )}
      {outcome.state !== "running" && <Tally outcome={outcome} />}
      {outcome.ready && !state.outdated && <Merge run={run} />}
      <NextStep {...props} />
    </Banner>
  );
}

function headline({ run, outcome }: Props): Mark {
  const label = outcome.headline;
  const current = run.phases.findLast((phase) => phase.state === "running");
  if (outcome.state === "running" && current) return { ...RUN_MARKS.running, label: `${label}: ${phaseTitle(run, current).toLowerCase()}` };
  if (outcome.reason === "NEEDS_HUMAN") return mark("person", "warning", label);
  if (outcome.reason === "CANCELLED") return { ...STOPPED, label };
  return { ...RUN_MARKS[outcome.state], label };
}

function Merge({ run }: { run: Run }) {
  const warning = pushWarning(run);
  return (
    <>
      {warning && (
        <Notice icon="warning" tone="warning">
          {warning}
        </Notice>
      )}
      <div class="merge">
        <Code text={mergeCommand(run)} />
        <CopyButton what="merge-command" runId={run.id} look="primary" label="Copy merge command" />
      </div>
    </>
  );
}

function NextStep({ state, run, outcome }: Props) {
  const running = outcome.state === "running";
  const reason = state.outdated ? undefined : outcome.reason;
  if (!running && (!canStart(state) || (outcome.ready && !state.outdated))) return null;
  const waiting = outcome.gaps.some((gap) => gap.blocking) ? "gaps" : outcome.criteria.some(awaitsPerson) && "criteria";
  const toDecide = reason === "NEEDS_HUMAN" && waiting;

  return (
    <div class="actions">
      {toDecide && (
        <Button look="primary" icon="arrow-down" onClick={() => jumpTo(toDecide, "start")}>
          Show what needs you
        </Button>
      )}
      {running ? (
        <Button icon="debug-stop" message={{ type: "stop" }}>
          Stop
        </Button>
      ) : reason === "EXEC_FAILED" || reason === "NO_VERDICT" ? (
        <Button look="primary" icon="refresh" message={{ type: "retry", runId: run.id }}>
          Retry
        </Button>
      ) : reason === "TOKEN_BUDGET" || reason === "TIMEOUT" ? (
        <Button look="primary" icon="settings" message={{ type: "run-with-options" }}>
          Run with other limits…
        </Button>
      ) : (
        <Button look={toDecide ? "secondary" : "primary"} icon="play" message={{ type: "run" }}>
          {outcome.state === "implemented" ? "Run the gate" : "Run again"}
        </Button>
      )}
    </div>
  );
}
