import type { Location } from "../gate/records";
import { plainText } from "../report/format";
import type { PageMessage } from "./messages";
import { Button } from "./parts/button";
import { Prose } from "./parts/text";

const placeOf = ({ file, line }: Location): string => (line ? `${file}:${line}` : file);

export const LocationLink = ({ location, message }: { location: Location; message: PageMessage }) => (
  <Button look="link" message={message}>
    {plainText(placeOf(location))}
  </Button>
);

/** The reviewer's words, and the line that they cite. Evidence that is only a place is not said twice. */
export function Evidence({ text, location, message }: { text: string; location?: Location; message: PageMessage }) {
  const onlyPlace = location && text.replaceAll("`", "").trim() === placeOf(location);
  return (
    <>
      {!onlyPlace && <Prose text={text} muted />}
      {location && (
        <p class="place">
          <LocationLink location={location} message={message} />
          {location.quote && <span class="quote muted">{plainText(location.quote)}</span>}
        </p>
      )}
    </>
  );
}
