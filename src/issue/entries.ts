// Makes a section's lines into entries: one for each list item, table row, scenario or sentence.
import { ownId, stepOf, type Step } from "./entry-marks";
import { tidy, typedLines, type Line } from "./line";
import { isPlaceholder } from "./titles";

export interface Entry {
  text: string;
  id?: string;
  /** The line that it starts with. */
  first: Line;
  /** It is a plain sentence: no list item, row, scenario or id marks it out. */
  isProse: boolean;
}

interface Draft extends Entry {
  last: Line;
  /** The furthest step of a scenario so far. */
  step?: Step;
  /** It only names the checkboxes under it. */
  isParent?: boolean;
}

const WRAPPED_LINE_LENGTH = 70;
const BOOKKEEPING_COLUMN = /^(?:#|no\.?|nr\.?|n°|id|status|state|done|met|owner|priority|prio)$/i;
const GHERKIN_PREAMBLE = /^(?:feature:|rule:|@[\w-]+(?: |$)|#)/i;

export function readEntries(lines: Line[]): Entry[] {
  const drafts: Draft[] = [];
  let parent: Draft | undefined;
  for (const line of lines.flatMap((given, position) => unpack(given, position === 0 || lines[position - 1]?.form === "code"))) {
    const draft = drafts.at(-1);
    const own = ownId(line.text);
    const step = stepOf(own?.rest ?? line.text);
    const joint = draft && !own ? jointOf(draft, line, step) : undefined;
    if (draft && joint !== undefined) {
      draft.text += draft.text ? joint + line.text : line.text;
      Object.assign(draft, { last: line, step: step === "and" ? draft.step : (step ?? draft.step) });
      draft.isProse &&= step === undefined;
      continue;
    }
    if (parent && line.depth <= parent.first.depth) parent = undefined;
    if (draft && isParentOf(draft, line)) parent = Object.assign(draft, { isParent: true });
    const prefix = parent && !own ? `${parent.text.replace(/:$/, "")}: ` : "";
    const isProse = line.form === "prose" && !own && step !== "scenario" && step !== "given";
    drafts.push({ text: prefix + (own?.rest ?? line.text), id: own?.id, first: line, last: line, step, isProse });
  }
  return drafts.filter((draft) => !draft.isParent && !isPlaceholder(draft.text) && !/^background:/i.test(draft.text));
}

/** A code block of scenarios, or one that is all the section has, is read line by line. Any other is an example. */
function unpack(line: Line, standsAlone: boolean): Line[] {
  if (line.cells) return [{ ...line, text: rowText(line.cells, line.header) }];
  if (line.form !== "code") return /^feature:/i.test(line.text) ? [] : [line];
  const inner = typedLines(line.text, line.position);
  const isGherkin = inner.some(({ text }) => stepOf(text) === "then");
  const isList = standsAlone && inner.some(({ form, text }) => form === "item" || ownId(text));
  if (!isGherkin && !isList) return [{ ...line, text: `\`${tidy(line.text)}\`` }];
  return inner
    .filter(({ text, form }) => form !== "heading" && !GHERKIN_PREAMBLE.test(text))
    .map((each) => ({ ...each, depth: each.depth + line.depth, continues: each.form === "prose" }));
}

function rowText(cells: string[], header: string[] = []): string {
  const id = cells.find((cell) => ownId(cell)?.rest === "");
  const said = cells
    .map((cell, column) => ({ text: tidy(cell), title: header[column] ?? "" }))
    .filter(({ text, title }) => text !== id && /[\p{L}\p{N}]/u.test(text) && !BOOKKEEPING_COLUMN.test(title));
  const texts = said.map(({ text, title }) => (said.length > 1 && title && !ownId(text) ? `${title}: ${text}` : text));
  return `${id ? `${id}: ` : ""}${texts.join("; ")}`;
}

const isParentOf = (draft: Draft, line: Line): boolean =>
  draft.first.form === "item" && !draft.first.checkbox && !draft.id && draft.last === draft.first && line.depth > draft.first.depth;

/** What joins the line to the entry before it, or undefined if it starts its own. */
function jointOf(draft: Draft, line: Line, step: Step | undefined): string | undefined {
  const { first, last } = draft;
  const separator = /[:：.,;。]$/.test(last.text) ? " " : last === first ? ": " : "; ";
  if (line.form === "heading" || (step === "scenario" && draft.text && !first.level && line.depth <= first.depth)) return undefined;
  if (line.form === "item" && first.form === "item" && line.depth > first.depth) {
    return line.checkbox && isParentOf(draft, line) ? undefined : separator;
  }
  if (step && continuesScenario(draft, step)) return " ";
  if (line.form === "code" || line.text.startsWith("|") || (line.form === "row" && /^examples:?$/i.test(last.text.split(" ").at(-1) ?? "")))
    return " ";
  if (line.form === "row") return last.form === "row" && first.form !== "row" ? "; " : undefined;
  // A heading, or a sentence with an id, is explained by what follows it.
  const isTitle = first.form === "heading" || (first.form === "prose" && (draft.id !== undefined || draft.step !== undefined));
  if (line.form === "item")
    return isTitle && (first.level > 0 || draft.id || draft.step !== "then" || /^\S+:?$/.test(last.text) || last.form === "item")
      ? separator
      : undefined;
  if (first.form === "heading" || !draft.text || (isTitle && last === first && first.lead === first.text)) return separator;
  if (first.form === "item") return line.depth >= first.depth || line.continues ? " " : undefined;
  return line.continues && (draft.id !== undefined || isWrapped(last, line)) ? " " : undefined;
}

function continuesScenario({ step: reached, first, id }: Draft, step: Step): boolean {
  if (step === "then") return true;
  if (step === "and") return reached !== undefined;
  const isNamed = reached === undefined && first.form !== "item" && id !== undefined;
  return (
    isNamed ||
    reached === "scenario" ||
    (step === "when" && (reached === "given" || (reached === "then" && stepOf(first.text) === "scenario")))
  );
}

/** People end a line at the margin, or at the end of a criterion. */
const isWrapped = (last: Line, line: Line): boolean =>
  !/[.!?。！？]$/.test(last.text) &&
  (/[,:;]$/.test(last.text) || last.text.length >= WRAPPED_LINE_LENGTH || (/^\p{Ll}/u.test(line.text) && !/^\p{Ll}/u.test(last.text)));
