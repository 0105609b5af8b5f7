// The commands' keys, wherever on the page they are pressed.
import {
	BACKWARD,
	EDIT,
	FILE,
	FORWARD,
	GENERAL,
	perform,
	RUN,
} from "./commands";
import type { Page } from "./page";

export const KEYED = [RUN, FORWARD, BACKWARD, FILE, EDIT, GENERAL]
	.flat()
	.filter(({ key }) => key !== undefined);

const SYNONYMS: Record<string, string> = { "Ctrl+Y": "Ctrl+Shift+Z" };

/** As a command's `key` is written. */
function nameOf(event: KeyboardEvent): string {
	// On a Mac, Alt turns a letter into another character. Autofill sends an event with no key.
	const key = event.altKey
		? event.code.replace(/^Key/, "")
		: (event.key ?? "").toUpperCase();
	const held = [
		(event.ctrlKey || event.metaKey) && "Ctrl",
		event.shiftKey && "Shift",
		event.altKey && "Alt",
	];

	const name = [...held, key].filter(Boolean).join("+");
	return SYNONYMS[name] ?? name;
}

const isInField = ({ target }: KeyboardEvent): boolean =>
	target instanceof Element &&
	target.matches(":is(input, textarea):read-write");

export function onKey(page: Page, event: KeyboardEvent): void {
	if (event.defaultPrevented) return;
	const name = nameOf(event);
	const command = KEYED.find(({ key }) => key === name);
	if (!command || (command.yieldsToFields && isInField(event))) return;

	if (page.layout.dialog.value) {
		if (command.yieldsToFields) event.preventDefault();
		return;
	}
	event.preventDefault();
	perform(page, command);
}
