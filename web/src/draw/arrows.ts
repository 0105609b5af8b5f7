// The arrows of the picture, worked out from where its boxes have been laid out.

/** The distance between two lanes, and how many there is room for. */
const LANE = 7;
const LANES = 5;
/** From a box to the first lane. */
const GAP = 18;
const CORNER = 4;

interface Point {
	x: number;
	y: number;
}

interface Link {
	from: Point;
	to: Point;
}

const top = ({ from, to }: Link): number => Math.min(from.y, to.y);
const bottom = ({ from, to }: Link): number => Math.max(from.y, to.y);
const length = (link: Link): number => bottom(link) - top(link);

function holds({ dataset }: HTMLElement, address: number): boolean {
	const start = Number(dataset.address);
	return address >= start && address < start + Number(dataset.size);
}

function linksIn(root: HTMLElement): Link[] {
	const origin = root.getBoundingClientRect();
	const rightEdge = (row: HTMLElement): Point => {
		const box = (row.lastElementChild ?? row).getBoundingClientRect();
		return {
			x: Math.round(box.right - origin.left),
			y: Math.round(box.top + box.height / 2 - origin.top),
		};
	};

	const rows = [...root.querySelectorAll<HTMLElement>(".cell")];
	return rows.flatMap((row) => {
		if (!row.dataset.target) return [];
		const target = rows.findLast((it) => holds(it, Number(row.dataset.target)));
		return target ? { from: rightEdge(row), to: rightEdge(target) } : [];
	});
}

function pathOf({ from, to }: Link, lane: number): string {
	const x = from.x + GAP + (lane % LANES) * LANE;
	// It arrives a little above the middle, where an arrow may leave.
	const end = to.y - CORNER;
	const turn = end > from.y ? CORNER : -CORNER;

	const out = `M${from.x - LANE} ${from.y}H${x - CORNER}q${CORNER} 0 ${CORNER} ${turn}`;
	const back = `V${end - turn}q0 ${turn} ${-CORNER} ${turn}H${to.x + 2}`;
	return out + back;
}

/** A path for each pointer, from its box to its target's, in the first lane that is free all the way. */
export function arrowsIn(root: HTMLElement): string[] {
	const lanes: Link[][] = [];
	const shortestFirst = linksIn(root).sort((a, b) => length(a) - length(b));

	return shortestFirst.map((link) => {
		const crosses = (other: Link) =>
			top(other) <= bottom(link) && bottom(other) >= top(link);
		let lane = 0;
		while (lanes[lane]?.some(crosses)) lane++;

		lanes[lane] = [...(lanes[lane] ?? []), link];
		return pathOf(link, lane);
	});
}
