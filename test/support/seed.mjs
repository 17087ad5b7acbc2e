/** Property tests are seeded, so a failure repeats. `SEED=n npm test` explores other inputs. */
export const seeded = (numRuns) => ({ seed: Number(process.env.SEED ?? 20270102), numRuns });
