// Tells the analysis when the user is in the middle of writing a piece of the program.
import type { EditorState, Extension } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import type { Analysis } from "../state/analysis";

const END = /^[^;]*\.END\b/i;

const cursorLine = ({ doc, selection }: EditorState) =>
	doc.lineAt(selection.main.head);

/** A paste or a quick fix brings lines that are finished. */
function isTyping({ transactions }: ViewUpdate): boolean {
	return transactions.some(
		(it) =>
			(it.isUserEvent("input") || it.isUserEvent("delete")) &&
			!it.isUserEvent("input.paste") &&
			!it.isUserEvent("input.drop"),
	);
}

function isAtEnd(state: EditorState): boolean {
	const { number, text } = cursorLine(state);
	return number === state.doc.lines || END.test(text);
}

export function followWriting(analysis: Analysis): Extension {
	return EditorView.updateListener.of((update) => {
		const { state, startState, docChanged, focusChanged, view } = update;
		if (docChanged) {
			if (isTyping(update) && !isAtEnd(state)) analysis.beginWriting();
			else analysis.endWriting();
			return;
		}

		const hasLeftLine =
			cursorLine(state).number !== cursorLine(startState).number;
		if (hasLeftLine || (focusChanged && !view.hasFocus)) analysis.endWriting();
	});
}
