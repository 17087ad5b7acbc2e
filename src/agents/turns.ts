// For an agent that does its work inside `send`: closing its session stops the turn that is under way, and waits for it.
import { Stop } from "../gate/errors";

export class Turns {
  /** The task's signal, which also fires on `stop` and `close`. */
  readonly signal: AbortSignal;
  private readonly ending = new AbortController();
  private latest: Promise<unknown> = Promise.resolve();

  constructor(taskSignal: AbortSignal) {
    this.signal = AbortSignal.any([taskSignal, this.ending.signal]);
  }

  take(turn: Promise<string>): Promise<string> {
    this.latest = turn.catch(() => undefined);
    return turn;
  }

  stop(reason: Stop): void {
    this.ending.abort(reason);
  }

  async close(): Promise<void> {
    this.stop(new Stop("CANCELLED"));
    await this.latest;
  }
}
