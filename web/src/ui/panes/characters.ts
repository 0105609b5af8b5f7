// Single characters of the terminal's output: showing them, finding the one under the pointer, and marking one.
//
// The output has two parts, which are the children of its home: a block of older lines, and the rest. A step mostly
// changes only the rest, and the browser then need not lay out the older lines again.

const HIGHLIGHT = "chosen";
/** Lines join the older ones about this many characters at a time. */
const STRIDE = 1024;

/** What is selected in it stays, if only the end changes. */
function setText(part: Element | null, wanted: string): void {
	const text = part?.firstChild;
	if (!(text instanceof Text)) part?.append(wanted);
	else if (text.data === wanted) return;
	else if (wanted.startsWith(text.data))
		text.appendData(wanted.slice(text.length));
	else if (text.data.startsWith(wanted))
		text.deleteData(wanted.length, text.length);
	else text.data = wanted;
}

export function showCharacters(home: Element, output: string): void {
	const wholeStrides = output.slice(
		0,
		output.length - (output.length % STRIDE),
	);
	const olderLength = wholeStrides.lastIndexOf("\n") + 1;
	setText(home.firstElementChild, output.slice(0, olderLength));
	setText(home.lastElementChild, output.slice(olderLength));
}

const olderLengthIn = (home: Element): number =>
	home.firstElementChild?.textContent?.length ?? 0;

function rangeOf(home: Element, index: number): Range | undefined {
	const older = olderLengthIn(home);
	const part = index < older ? home.firstElementChild : home.lastElementChild;
	const offset = index < older ? index : index - older;
	const text = part?.firstChild;
	if (!(text instanceof Text) || offset < 0 || offset >= text.length)
		return undefined;

	const range = new Range();
	range.setStart(text, offset);
	range.setEnd(text, offset + 1);
	return range;
}

/** The character that is under the pointer itself, not merely nearest to it. */
export function characterAt(
	home: Element,
	{ clientX: x, clientY: y, target }: MouseEvent,
): number | undefined {
	const offset =
		document.caretPositionFromPoint?.(x, y)?.offset ??
		document.caretRangeFromPoint?.(x, y)?.startOffset ??
		0;
	const isOlder = target === home.firstElementChild;
	const caret = isOlder ? offset : olderLengthIn(home) + offset;

	return [caret - 1, caret].find((index) => {
		const box = rangeOf(home, index)?.getBoundingClientRect();
		if (!box) return false;
		return x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
	});
}

/** An element around the character would split the text, and so spoil a double click on it. */
export function markCharacter(
	home: Element | null,
	index: number | undefined,
): void {
	const range = home && index !== undefined ? rangeOf(home, index) : undefined;
	if (range) CSS.highlights?.set(HIGHLIGHT, new Highlight(range));
	else CSS.highlights?.delete(HIGHLIGHT);
}
