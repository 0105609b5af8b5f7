// What the VS Code extension and one of its panels say to each other.
import type { Question } from "../../generated/Question";
import type { SymbolRow } from "../../generated/SymbolRow";
import type { Travel } from "../../generated/Travel";
import type { View } from "../../generated/View";
import type { Profiled } from "../draw/Delay";

export const RUN_TABS = ["Calls", "Statistics", "Machine"] as const;
export type RunTab = (typeof RUN_TABS)[number];

export interface ShownRun extends Profiled {
	program: string;
	tab: RunTab;
	view: View;
	/** Whether the program has been edited since. */
	isStale: boolean;
}

export type Content =
	| { is: "converter" }
	| { is: "symbols"; rows: SymbolRow[] }
	| { is: "run"; run: ShownRun }
	/** `text` keeps its columns, and `words` are a sentence. */
	| { is: "text"; text: string }
	| { is: "words"; words: string };

export interface Reply {
	is: "reply";
	id: number;
	answer?: unknown;
	fault?: string;
}

export type ToPanel = Content | Reply;

export type FromPanel =
	| { is: "ready" | "keep" }
	| { is: "question"; id: number; question: Question }
	| { is: "line"; line: number }
	| { is: "tab"; tab: RunTab }
	| { is: "treeFrom"; step: number }
	| { is: "travel"; travel: Travel };

export type Tell = (message: FromPanel) => void;
