// A pane that opens beneath the editor, such as the list of problems, must not cover the line in hand.
import { type EditorView, ViewPlugin } from "@codemirror/view";

/** The line that the run is at. After an edit, or with no run, the one that is being typed. */
function lineInHand({ contentDOM, hasFocus }: EditorView): Element | null {
	const present = contentDOM.querySelector(".present:not(.stale)");
	if (present) return present;
	return hasFocus ? contentDOM.querySelector(".cm-activeLine") : null;
}

function uncover(view: EditorView, oldHeight: number): void {
	const line = lineInHand(view)?.getBoundingClientRect();
	if (!line) return;

	const { scrollDOM } = view;
	const { top } = scrollDOM.getBoundingClientRect();
	// Whoever has scrolled away from it is reading something else.
	const wasInSight = line.top < top + oldHeight;
	const covered = line.bottom - (top + scrollDOM.clientHeight);
	if (wasInSight && covered > 0) scrollDOM.scrollTop += Math.ceil(covered);
}

export const uncovering = ViewPlugin.define((view) => {
	let height = 0;
	const observer = new ResizeObserver(() => {
		uncover(view, height);
		height = view.scrollDOM.clientHeight;
	});
	observer.observe(view.scrollDOM);
	return { destroy: () => observer.disconnect() };
});
