// Tells the analysis what the user is writing, and when that is still in the middle of a piece.
import type { EditorState, Extension } from "@codemirror/state";
import { EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import type { Analysis } from "../state/analysis";
import { isAtEnd } from "../state/unfinished";
import { wasSet } from "./text";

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

/** A plugin hears of an edit before it is drawn, so the core can work on it meanwhile. */
export function announceEdits(analysis: Analysis): Extension {
	return ViewPlugin.define(() => ({
		update(update: ViewUpdate): void {
			if (update.docChanged && !wasSet(update))
				analysis.foresee(update.state.doc.toString());
		},
	}));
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
