import type { ComponentChildren, JSX } from "preact";

/** The core puts code between backticks. */
export const prose = (text: string): ComponentChildren =>
	text
		.split("`")
		.map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part));

/** Text that scrolls must take the focus, or the keyboard could not scroll it. */
export const SCROLLABLE = { tabIndex: 0 };

/** A message of several lines quotes source with a caret under it, so its columns must line up. */
export function Message({ text }: { text: string }): JSX.Element {
	if (!text.includes("\n")) return <span class="message">{prose(text)}</span>;
	return (
		<pre class="message" {...SCROLLABLE}>
			{text}
		</pre>
	);
}
