// Following one version of a text to another.
import { type ChangeSpec, Transaction } from "@codemirror/state";
import type { EditorView, ViewUpdate } from "@codemirror/view";
import type { Breakpoint } from "../state/breakpoints";

/** How many items two lists have in common at their start, and then at their end. */
function commonEnds(
	one: ArrayLike<string>,
	other: ArrayLike<string>,
): { start: number; end: number } {
	const most = Math.min(one.length, other.length);
	let start = 0;
	while (start < most && one[start] === other[start]) start++;

	let end = 0;
	while (
		start + end < most &&
		one[one.length - 1 - end] === other[other.length - 1 - end]
	)
		end++;
	return { start, end };
}

/**
 * Whole lines, unless only one differs. By characters alone, a new line that begins like its
 * neighbour would be put in the middle of it, and a later undo would leave half of each.
 */
function changeBetween(old: string, text: string): ChangeSpec {
	const linesOf = (whole: string) => whole.match(/[^\n]*\n|[^\n]+/g) ?? [];
	const oldLines = linesOf(old);
	const newLines = linesOf(text);
	const same = commonEnds(oldLines, newLines);
	const gone = oldLines.slice(same.start, oldLines.length - same.end);
	const come = newLines.slice(same.start, newLines.length - same.end);

	const from = oldLines.slice(0, same.start).join("").length;
	const removed = gone.join("");
	const inserted = come.join("");
	const isOneLine = gone.length === 1 && come.length === 1;
	const kept = isOneLine ? commonEnds(removed, inserted) : { start: 0, end: 0 };

	return {
		from: from + kept.start,
		to: from + removed.length - kept.end,
		insert: inserted.slice(kept.start, inserted.length - kept.end),
	};
}

/** Replaces only what differs, so that the cursor and the marks stay. Undo passes over it. */
export function setText(view: EditorView, text: string): void {
	const old = view.state.doc.toString();
	if (old === text) return;

	view.dispatch({
		changes: changeBetween(old, text),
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
