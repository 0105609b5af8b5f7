// What is on show: the tab on a phone, the help, and the one dialog.
import { signal } from "@preact/signals";

export type Column = "Source" | "Machine" | "Terminal";

/** A register, a variable or a byte that was clicked. */
export interface Subject {
	title: string;
	value: string;
	where:
		| { to: "register"; name: string }
		| { to: "memory"; address: number; size: number };
	anchor: DOMRect;
}

export type Dialog =
	| { is: "settings" | "share" | "new" | "renameFile" | "renameSymbol" }
	| { is: "condition"; line: number }
	| { is: "inspect"; subject: Subject };

export const column = signal<Column>("Source");
export const dialog = signal<Dialog | undefined>(undefined);
/** The title of a table, or the kind of a lesson. */
export const helpTopic = signal<string | undefined>(undefined);
/** Once a run has been stopped to look at, the machine stays in sight. */
export const showsMachine = signal(false);
