// Joins the editor to the microcode in hand: the datapath follows the cursor, and the cycle that is drawn is marked.
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { effect } from "@preact/signals";
import type { Store } from "../state/store";
import type { Editor } from "./editor";
import { showPresent } from "./marks";

export function followCursor({ files, microcode }: Store): Extension {
	return EditorView.updateListener.of(({ state, docChanged, selectionSet }) => {
		if (!docChanged && !selectionSet) return;
		const { number } = state.doc.lineAt(state.selection.main.head);
		microcode.followCursor(files.shown.peek(), number);
	});
}

export function keepCycleMarked(editor: Editor, store: Store): void {
	effect(() => {
		const sight = store.microcode.sight.value;
		const { source, loaded } = editor;
		if (!sight || sight.file.id !== loaded.value?.file) return;
		// A mark that was made for another text would land in the wrong place.
		if (sight.file.text !== store.files.shown.peek().text) return;

		const { doc } = source.state;
		const { line, view } = sight.moment;
		const effects = showPresent(
			doc,
			line ?? undefined,
			view.fault ? "trouble" : "",
		);
		if (line !== null && line <= doc.lines && sight.place.is === "after")
			effects.push(
				EditorView.scrollIntoView(doc.line(line).from, { yMargin: 40 }),
			);
		source.dispatch({ effects });
	});
}
