import type { ComponentChildren } from "preact";

/** The core puts code between backticks. */
export const prose = (text: string): ComponentChildren =>
	text
		.split("`")
		.map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part));
