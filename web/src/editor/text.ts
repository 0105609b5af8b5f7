// Following one version of a text to another.
import { Transaction } from "@codemirror/state";
import type { EditorView, ViewUpdate } from "@codemirror/view";
import type { Breakpoint } from "../state/breakpoints";

/** Replaces only what differs, so that the cursor and the marks stay. Undo passes over it. */
export function setText(view: EditorView, text: string): void {
	const old = view.state.doc.toString();
	if (old === text) return;

	let sameAtStart = 0;
	while (sameAtStart < old.length && old[sameAtStart] === text[sameAtStart])
		sameAtStart++;
	const mostAtEnd = Math.min(old.length, text.length) - sameAtStart;
	let sameAtEnd = 0;
	while (
		sameAtEnd < mostAtEnd &&
		old.at(-1 - sameAtEnd) === text.at(-1 - sameAtEnd)
	)
		sameAtEnd++;

	view.dispatch({
		changes: {
			from: sameAtStart,
			to: old.length - sameAtEnd,
			insert: text.slice(sameAtStart, text.length - sameAtEnd),
		},
		annotations: [
			Transaction.remote.of(true),
			Transaction.addToHistory.of(false),
		],
	});
}

/** Whether the change came from `setText`, and not from the user. */
export const wasSet = ({ transactions }: ViewUpdate): boolean =>
	transactions.some((it) => it.annotation(Transaction.remote));

/** Each on the line that its own has become. One whose line was deleted goes with it. */
export function movedBreakpoints(
	points: Breakpoint[],
	{ changes, startState, state }: ViewUpdate,
): Breakpoint[] {
	return points.flatMap((point) => {
		const { doc } = startState;
		const { from, to } = doc.line(Math.min(point.line, doc.lines));
		const isGone =
			changes.touchesRange(from + 1, to) === "cover" &&
			changes.mapPos(from, -1) === changes.mapPos(to, 1);
		if (isGone) return [];

		return { ...point, line: state.doc.lineAt(changes.mapPos(from, 1)).number };
	});
}

/** Where a line of the text `then` is in the text `now`, unless it is among those that were edited. */
export function lineNow(
	line: number,
	then: string,
	now: string,
): number | undefined {
	if (then === now) return line;
	const before = then.split("\n");
	const after = now.split("\n");

	const isSameUpToIt = before
		.slice(0, line)
		.every((text, index) => text === after[index]);
	if (isSameUpToIt) return line;

	const shift = after.length - before.length;
	const isSameFromIt = before.every(
		(text, index) => index < line - 1 || text === after[index + shift],
	);
	return isSameFromIt ? line + shift : undefined;
}
