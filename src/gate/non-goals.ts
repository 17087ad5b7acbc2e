import type { Criterion } from "./records";
import { sharedCount, significantWords } from "./words";

/**
 * Returns a test for whether a gap's description plainly asks for a Non-Goal. A match stops the gap from blocking, so it takes
 * nearly all of the Non-Goal's words, and words that the criteria use too prove nothing.
 */
export function nonGoalMatcher(nonGoals: readonly string[], criteria: readonly Criterion[]): (description: string) => boolean {
  const wanted = new Set(criteria.flatMap((criterion) => [...significantWords(criterion.text)]));
  const topics = nonGoals.map((nonGoal) => new Set([...significantWords(nonGoal)].filter((word) => !wanted.has(word))));
  return (description) => {
    if (topics.length === 0) return false;
    const words = significantWords(description);
    return topics.some((topic) => {
      const shared = sharedCount(topic, words);
      // One word is plain enough only where it is much of what the gap says.
      return shared >= topic.size * 0.7 && (shared >= 2 || (shared === 1 && words.size <= 4));
    });
  };
}
