/**
 * Never runs `work` twice at once. Calls made while it runs share one further run, and its promise,
 * so whoever awaits the result sees everything that happened before their call.
 */
export function coalesce(work: () => Promise<void>): () => Promise<void> {
  let current: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () => {
    if (next) return next;
    next = current.then(() => {
      next = undefined;
      return work();
    });
    current = next.catch(() => undefined);
    return next;
  };
}
