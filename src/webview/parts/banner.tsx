import type { ComponentChildren } from "preact";
import type { Mark } from "../labels";
import { MarkIcon } from "./icon";

/** The answer at the top of every page. `mark.label` is the headline, which screen readers announce when it changes. */
export const Banner = ({ mark, children }: { mark: Mark; children: ComponentChildren }) => (
  <section class={`banner ${mark.tone}`} aria-label="Result">
    <MarkIcon mark={mark} />
    <div class="banner-body">
      <h2 id="headline" tabIndex={-1} aria-live="polite">
        {mark.label}
      </h2>
      {children}
    </div>
  </section>
);
