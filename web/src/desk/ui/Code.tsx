// The lines of a program, in the editor's colours.
import type { JSX } from "preact";
import type { Coloured } from "../../../generated/Coloured";
import type { Listing } from "../../../generated/Listing";
import { masked, type Person } from "../names";

/** `hidden` is the student whose name is to be covered in comments and strings. */
export function Code({
	pieces,
	hidden,
}: {
	pieces: Coloured[];
	hidden?: Person;
}): JSX.Element {
	return (
		<span class="desk-code">
			{pieces.map(({ token, text }, at) => (
				<span key={at} class={`token-${token}`}>
					{hidden && (token === "comment" || token === "string")
						? masked(text, hidden)
						: text}
				</span>
			))}
		</span>
	);
}

export function Omitted({ listing }: { listing: Listing }): JSX.Element | null {
	if (listing.omitted === 0) return null;
	return (
		<p class="quiet">
			The file has {listing.omitted} more lines, which are not shown.
		</p>
	);
}
