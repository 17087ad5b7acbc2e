// The marks by which a criterion shows where it starts: its own id, or a step of a scenario.
import { STEP_WORDS } from "./vocabulary";

export type Step = keyof typeof STEP_WORDS;

const OWN_ID = /^[[(`]?AC([-_‑– ]?)#?(\d{1,4})(?![\p{L}\p{N}]|[.-]\d)[\])`]?\s*([:：.)|–—-]?)\s*/iu;

/** `AC-2: text`, `[AC2] text`, `AC 2. text`. */
export function ownId(text: string): { id: string; rest: string } | undefined {
  const [mark, joint, digits, separator] = OWN_ID.exec(text) ?? [];
  if (!mark) return undefined;
  const rest = text.slice(mark.length);
  // "AC 230 V is accepted" has no id.
  return joint === " " && !separator && rest ? undefined : { id: `AC-${Number(digits)}`, rest };
}

let steps: (readonly [Step, RegExp])[] | undefined;

export function stepOf(text: string): Step | undefined {
  steps ??= Object.entries(STEP_WORDS).map(([step, words]) => {
    const after = step === "scenario" ? String.raw`\s*(?:\d|[A-Z]?\s*[:：]|$)` : String.raw`(?:[\s:：,]|$|(?<=[\u3040-\u9fff]))`;
    return [step as Step, new RegExp(`^(?:${words})${after}`, "iu")] as const;
  });
  return steps.find(([, pattern]) => pattern.test(text))?.[0];
}
