// Tab and Enter keep to the columns that the formatter uses.
import { indentLess, indentMore } from "@codemirror/commands";
import {
	countColumn,
	EditorSelection,
	type EditorState,
	type Extension,
} from "@codemirror/state";
import { type Command, EditorView, type KeyBinding } from "@codemirror/view";

const MNEMONIC = 9;
const COLUMNS = [MNEMONIC, 17, 29];

/** Where the cursor was last put in the mnemonic's column unasked. A Tab or a space typed there from habit does nothing. */
let placed: Pick<EditorState, "doc" | "selection"> | undefined;

function place(
	view: EditorView,
	from: number,
	to: number,
	insert: string,
): boolean {
	const selection = { anchor: from + insert.length };
	view.dispatch({
		changes: { from, to, insert },
		selection,
		scrollIntoView: true,
		userEvent: "input",
	});
	placed = view.state;
	return true;
}

function isHabit({ state }: EditorView): boolean {
	const was = placed;
	placed = undefined;
	return was?.doc === state.doc && was.selection.eq(state.selection);
}

const toNextLine: Command = (view) => {
	const { head, empty } = view.state.selection.main;
	const { from, to, text } = view.state.doc.lineAt(head);
	if (!empty || head < to || text === "" || text.startsWith(";")) return false;
	return place(
		view,
		text.trim() === "" ? from : to,
		to,
		`\n${" ".repeat(MNEMONIC)}`,
	);
};

/** A word that turns out to be a label moves to the first column. */
export const labelsGoLeft: Extension = EditorView.inputHandler.of(
	(view, at, end, typed) => {
		const { from, to, text } = view.state.doc.lineAt(at);
		if (typed === " ") return isHabit(view);
		const isLabel =
			typed === ":" && at === to && end === to && /^\s*\w+$/.test(text);
		return isLabel && place(view, from, to, `${text.trim()}:`.padEnd(MNEMONIC));
	},
);

const toNextColumn: Command = (view) => {
	if (isHabit(view)) return true;
	const { state } = view;
	if (!state.selection.main.empty) return indentMore(view);
	const { head } = state.selection.main;
	const line = state.doc.lineAt(head);
	const column = countColumn(line.text, state.tabSize, head - line.from);
	const width = (COLUMNS.find((stop) => stop > column) ?? column + 4) - column;
	const present =
		/^ */.exec(line.text.slice(head - line.from))?.[0].length ?? 0;
	const changes = {
		from: head,
		insert: " ".repeat(Math.max(0, width - present)),
	};
	view.dispatch({
		changes,
		selection: EditorSelection.cursor(head + width),
		userEvent: "input",
	});
	return true;
};

const toPreviousColumn: Command = (view) => {
	const { head, empty } = view.state.selection.main;
	const line = view.state.doc.lineAt(head);
	if (!empty) return indentLess(view);
	const stop =
		line.from + (COLUMNS.findLast((stop) => stop < head - line.from) ?? 0);
	const isBlank = view.state.sliceDoc(stop, line.to).trim() === "";
	view.dispatch({
		changes: isBlank ? { from: stop, to: line.to } : [],
		selection: { anchor: stop },
	});
	return true;
};

export const columnKeys: KeyBinding[] = [
	{ key: "Tab", run: toNextColumn, shift: toPreviousColumn },
	{ key: "Enter", run: toNextLine },
];
