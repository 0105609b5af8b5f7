// Single characters of the terminal's output: finding the one under the pointer, and marking one.

const HIGHLIGHT = "chosen";

function rangeOf(text: Node, index: number): Range | undefined {
	if (index < 0 || index >= (text.textContent ?? "").length) return undefined;
	const range = new Range();
	range.setStart(text, index);
	range.setEnd(text, index + 1);
	return range;
}

/** The character of `text` that is under the pointer itself, not merely nearest to it. */
export function characterAt(
	text: Node,
	{ clientX: x, clientY: y }: MouseEvent,
): number | undefined {
	const caret =
		document.caretPositionFromPoint?.(x, y)?.offset ??
		document.caretRangeFromPoint?.(x, y)?.startOffset ??
		0;

	return [caret - 1, caret].find((index) => {
		const box = rangeOf(text, index)?.getBoundingClientRect();
		if (!box) return false;
		return x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
	});
}

/** An element around the character would split the text, and so spoil a double click on it. */
export function markCharacter(
	text: Node | null | undefined,
	index: number | undefined,
): void {
	const range = text && index !== undefined ? rangeOf(text, index) : undefined;
	if (range) CSS.highlights?.set(HIGHLIGHT, new Highlight(range));
	else CSS.highlights?.delete(HIGHLIGHT);
}
