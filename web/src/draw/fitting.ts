// Fits a drawing to the pane that scrolls it.

/** Smaller type could not be read, and larger would only shout. */
const LEAST_SCALE = 0.75;
const MOST_SCALE = 1.4;
/** Type does not scale evenly, and a pixel too many would bring a scroll bar. */
const SHARE_OF_PANE = 0.98;

function fit(drawing: HTMLElement, pane: HTMLElement): void {
	drawing.style.zoom = "1";
	const scale = Math.min(
		(SHARE_OF_PANE * pane.offsetWidth) / drawing.offsetWidth,
		(SHARE_OF_PANE * pane.offsetHeight) / drawing.offsetHeight,
		MOST_SCALE,
	);
	drawing.style.zoom = String(Math.max(scale, LEAST_SCALE));
}

/** Gives the function that ends it. */
export function keepFitted(drawing: HTMLElement): () => void {
	const pane = drawing.parentElement ?? drawing;
	const refit = () => {
		// Measuring at full size must not lose the reader's place.
		const { scrollLeft, scrollTop } = pane;
		fit(drawing, pane);
		pane.scrollTo(scrollLeft, scrollTop);
	};

	const observer = new ResizeObserver(refit);
	refit();
	observer.observe(pane, { box: "border-box" });
	return () => observer.disconnect();
}

/** What is in sight stays under the pointer. Anything else comes to the middle. */
export function bringIntoView(part: Element, pane: Element): void {
	const box = part.getBoundingClientRect();
	const room = pane.getBoundingClientRect();
	const isWithinWidth = box.left >= room.left && box.right <= room.right;
	const isWithinHeight = box.top >= room.top && box.bottom <= room.bottom;

	pane.scrollBy(
		isWithinWidth ? 0 : (box.left + box.right - room.left - room.right) / 2,
		isWithinHeight ? 0 : (box.top + box.bottom - room.top - room.bottom) / 2,
	);
}
