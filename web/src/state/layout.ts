// What is on show: the tabs, the help, and the one dialog.
import { effect, signal } from "@preact/signals";
import type { FileId } from "./format";
import type { Preferences } from "./preferences";

export type Column = "Source" | "Machine" | "Terminal" | "Datapath";
export type DataTab =
	"Stack and heap" | "Memory" | "Watch" | "Console" | "Statistics";
export type TowersTab = "Watch" | "Play";

/** A register, a variable or a byte that was clicked. */
export interface Subject {
	title: string;
	value: string;
	where:
		| { to: "register"; name: string }
		| { to: "memory"; address: number; size: number };
}

/** A dialog names its file, so that it never acts on another that is shown meanwhile. */
export type Dialog =
	| { is: "new" | "renameSymbol" }
	| { is: "settings" | "share" | "renameFile"; file: FileId }
	| { is: "symbols" | "binary" | "handIn"; file: FileId }
	| { is: "condition"; file: FileId; line: number }
	| { is: "inspect"; subject: Subject; anchor: DOMRect };

export class Layout {
	/** The one that is shown, where the window has room for only one. */
	readonly column = signal<Column>("Source");
	readonly dataTab = signal<DataTab>("Stack and heap");
	readonly towersTab = signal<TowersTab>("Watch");
	readonly dialog = signal<Dialog | undefined>(undefined);
	/** The title of a table, or the kind of a lesson. Empty for the first table. */
	readonly helpTopic = signal<string | undefined>(undefined);
	/** Once a run has been stopped to look at, the machine stays in sight. */
	readonly showsMachine = signal(false);
	readonly showsCalls = signal(false);
	readonly showsListing = signal(false);
	/** Counts the times that the terminal was asked to take the keys. */
	readonly callsForInput = signal(0);
	/** How far the memory dump is scrolled. It outlives a visit to another tab. */
	memoryScroll = 0;

	constructor(preferences: Preferences) {
		this.showsListing.value = preferences.get("listing") === "yes";
		effect(() =>
			preferences.set("listing", this.showsListing.value ? "yes" : "no"),
		);
	}

	open(dialog: Dialog | undefined): void {
		this.dialog.value = dialog;
	}

	turnHelpTo(topic: string | undefined): void {
		this.helpTopic.value = topic;
	}
}
