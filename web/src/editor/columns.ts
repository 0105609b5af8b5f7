// Tab and Enter keep to the columns that the formatter uses.
import { indentLess, indentMore } from "@codemirror/commands";
import {
	countColumn,
	type Extension,
	StateEffect,
	StateField,
} from "@codemirror/state";
import { type Command, EditorView, keymap } from "@codemirror/view";

const MNEMONIC = 9;
const COLUMNS = [MNEMONIC, 17, 29];
/** How far Tab goes past the last column. */
const SPARE_TAB = 4;

const setPlaced = StateEffect.define<boolean>();

/** Whether the cursor was just put in the mnemonic's column unasked. A Tab or a space typed there from habit does nothing. */
const wasPlaced = StateField.define<boolean>({
	create: () => false,
	update(placed, { effects, docChanged, selection }) {
		const told = effects.find((effect) => effect.is(setPlaced));
		return told?.value ?? (placed && !docChanged && !selection);
	},
});

function place(
	view: EditorView,
	changes: { from: number; to: number; insert: string },
): boolean {
	view.dispatch({
		changes,
		selection: { anchor: changes.from + changes.insert.length },
		effects: setPlaced.of(true),
		scrollIntoView: true,
		userEvent: "input",
	});
	return true;
}

/** Only the first such key is passed over. */
function passOverHabit(view: EditorView): boolean {
	if (!view.state.field(wasPlaced)) return false;
	view.dispatch({ effects: setPlaced.of(false) });
	return true;
}

const toNextLine: Command = (view) => {
	const { head, empty } = view.state.selection.main;
	const { from, to, text } = view.state.doc.lineAt(head);
	const isAtEndOfCode =
		empty && head === to && text !== "" && !text.startsWith(";");
	if (!isAtEndOfCode) return false;

	const insert = `\n${" ".repeat(MNEMONIC)}`;
	return place(view, { from: text.trim() === "" ? from : to, to, insert });
};

/** A word that turns out to be a label moves to the first column. */
const labelsGoLeft = EditorView.inputHandler.of((view, at, end, typed) => {
	if (typed === " ") return passOverHabit(view);

	const { from, to, text } = view.state.doc.lineAt(at);
	const endsLabel =
		typed === ":" && at === to && end === to && /^\s*\w+$/.test(text);
	if (!endsLabel) return false;
	return place(view, { from, to, insert: `${text.trim()}:`.padEnd(MNEMONIC) });
});

const toNextColumn: Command = (view) => {
	if (passOverHabit(view)) return true;
	const { state } = view;
	const { head, empty } = state.selection.main;
	if (!empty) return indentMore(view);

	const line = state.doc.lineAt(head);
	const column = countColumn(line.text, state.tabSize, head - line.from);
	const next = COLUMNS.find((stop) => stop > column) ?? column + SPARE_TAB;
	const width = next - column;
	const spacesAhead = line.text.slice(head - line.from).search(/[^ ]|$/);

	view.dispatch({
		changes: {
			from: head,
			insert: " ".repeat(Math.max(0, width - spacesAhead)),
		},
		selection: { anchor: head + width },
		userEvent: "input",
	});
	return true;
};

const toPreviousColumn: Command = (view) => {
	const { head, empty } = view.state.selection.main;
	if (!empty) return indentLess(view);

	const line = view.state.doc.lineAt(head);
	const column = COLUMNS.findLast((stop) => stop < head - line.from) ?? 0;
	const stop = line.from + column;
	const isBlank = view.state.sliceDoc(stop, line.to).trim() === "";

	view.dispatch({
		changes: isBlank ? { from: stop, to: line.to } : [],
		selection: { anchor: stop },
	});
	return true;
};

export const columns: Extension = [
	wasPlaced,
	labelsGoLeft,
	keymap.of([
		{ key: "Tab", run: toNextColumn, shift: toPreviousColumn },
		{ key: "Enter", run: toNextLine },
	]),
];
