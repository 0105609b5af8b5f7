// Tells the analysis when the user is in the middle of writing a piece of the program.
import type { EditorState, Extension } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import type { Analysis } from "../state/analysis";
import { isAtEnd } from "../state/unfinished";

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

function hasMoreToWrite(state: EditorState): boolean {
	const { number, text } = cursorLine(state);
	return !isAtEnd(text, state.doc.line(Math.max(number - 1, 1)).text);
}

export function followWriting(analysis: Analysis): Extension {
	return EditorView.updateListener.of((update) => {
		const { state, startState, docChanged, focusChanged, view } = update;
		if (docChanged) {
			if (isTyping(update) && hasMoreToWrite(state)) analysis.beginWriting();
			else analysis.endWriting();
			return;
		}

		const hasLeftLine =
			cursorLine(state).number !== cursorLine(startState).number;
		if (hasLeftLine || (focusChanged && !view.hasFocus)) analysis.endWriting();
	});
}
