// Which lines open a section: headings, and the bold words, labels and list items that people use as headings.
import { ownId, stepOf } from "./entry-marks";
import type { Line } from "./line";
import { exactTopic, titleTopic, type Topic } from "./titles";

export interface Label {
  /** Undefined for a title that says nothing by itself, such as "Basket". */
  topic?: Topic;
  /** Lower is more prominent. Headings are 1 to 6. */
  rank: number;
  title: string;
  /** What follows the title on the same line. */
  rest: string;
}

export const RANK = { summary: 0, lowestHeading: 6, bold: 7, plain: 8, item: 9 };

export function labelOf(line: Line, next: Line | undefined, amongCriteria: boolean): Label | undefined {
  const label = findLabel(line, next, amongCriteria);
  if (label?.topic !== "looseNonGoals") return label;
  if (!amongCriteria) return { ...label, topic: "nonGoals" };
  return label.rest || line.form === "item" ? undefined : label;
}

function findLabel(line: Line, next: Line | undefined, amongCriteria: boolean): Label | undefined {
  const { form, text } = line;
  if (!text || form === "code" || ownId(text) || (amongCriteria && stepOf(text))) return undefined;
  if (form === "heading" || form === "summary") {
    const rank = form === "summary" ? RANK.summary : line.level;
    const inline = inlineLabel(line, rank);
    return inline?.topic === "nonGoals" && !next?.text ? inline : { topic: titleTopic(text), rank, title: text, rest: "" };
  }
  const isBold = line.lead !== "" && !/[\p{L}\p{N}]/u.test(text.slice(line.lead.length).replace(/\([^()]*\)/, ""));
  const hasColon = /[:：]$/.test(text);
  const isFree = form === "prose" && (line.depth === 0 || (line.continues && isBold));
  const rank = form === "item" ? RANK.item + line.depth : line.lead ? RANK.bold : RANK.plain;
  const known = isFree && (isBold || hasColon) ? titleTopic(text) : exactTopic(text);
  const label = known ? { topic: known, rank, title: text, rest: "" } : inlineLabel(line, rank);
  if (label && mayBeLabel(line, label, { amongCriteria, isMarked: isBold || hasColon || label.rest !== "" })) return label;
  const opensList = next?.form === "item" && next.depth >= line.depth;
  const isUnknownTitle = isFree
    ? isBold || (hasColon && opensList)
    : form === "prose" && line.continues && hasColon && opensList && next.depth === line.depth;
  return isUnknownTitle ? { rank, title: text, rest: "" } : undefined;
}

/** "Out of scope: gift cards" and "**Done when** the total drops". */
function inlineLabel({ text, lead }: Line, rank: number): Label | undefined {
  const colon = text.search(/[:：]/);
  for (const end of [lead.length, colon]) {
    const [title, rest] = [text.slice(0, end), text.slice(end).replace(/^[\s:：.–—-]+/, "")];
    const topic = end > 0 && rest ? exactTopic(title) : undefined;
    // Bold words that merely start a sentence, as in "**Out-of-scope** requests fail", name no Non-Goals.
    const isSetOff = end === colon || /[:：.]$/.test(title) || /^\s*[:：.–—-]/.test(text.slice(end));
    if (topic === "criteria" || (topic?.endsWith("onGoals") && isSetOff)) return { topic, rank, title, rest };
  }
  return undefined;
}

/** A list item is a criterion before it is a title. */
function mayBeLabel(
  line: Line,
  { topic, rest }: Label,
  { amongCriteria, isMarked }: { amongCriteria: boolean; isMarked: boolean },
): boolean {
  const isAboutScope = topic === "criteria" || topic === "nonGoals";
  if (line.form === "prose")
    return line.depth === 0
      ? isMarked || !line.continues || isAboutScope
      : !rest
        ? isMarked || isAboutScope
        : topic === "nonGoals" || !amongCriteria;
  if (line.checkbox) return topic === "criteria" && !rest && !amongCriteria;
  return amongCriteria ? topic === "nonGoals" : isAboutScope || isMarked;
}
