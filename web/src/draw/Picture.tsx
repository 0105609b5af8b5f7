// The stack, the globals and the heap as boxes and arrows. The VS Code extension draws this too.
import { Fragment, type JSX, render } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Block } from "../../generated/Block";
import type { Cell } from "../../generated/Cell";
import type { Picture as Data } from "../../generated/Picture";
import { counted, hex } from "./numbers";

type Pick = (cell: Cell, anchor: DOMRect) => void;

const LANE = 7;
const LANES = 5;

interface RowProps {
	cell: Cell;
	sp?: number;
	onPick: Pick;
}

/** A step changes few cells, and the rest are not drawn again. */
function Row(props: RowProps): JSX.Element {
	return useMemo(() => drawRow(props), [JSON.stringify(props.cell), props.sp]);
}

function drawRow({ cell, sp, onPick }: RowProps): JSX.Element {
	const offset =
		sp === undefined ? undefined : ((cell.address - sp) << 16) >> 16;
	const shown = cell.line === null ? cell.value : `line ${cell.line}`;
	const name = cell.kind === "return" ? "return address" : cell.name;
	return (
		<div
			class={`cell ${cell.kind}`}
			data-address={cell.address}
			data-size={cell.size}
			data-target={cell.target}
		>
			<span class="sp">{offset === 0 && "SP →"}</span>
			<span class="address">{hex(cell.address)}</span>
			<span class="offset">{offset}</span>
			<span class="name" title={name}>
				{name}
			</span>
			<button
				type="button"
				class={cell.changed ? "box changed" : "box"}
				title={cell.value}
				aria-label={`${name || hex(cell.address)}: ${shown}${cell.changed ? ", changed" : ""}`}
				onClick={({ currentTarget }) =>
					onPick(cell, currentTarget.getBoundingClientRect())
				}
			>
				{shown}
			</button>
		</div>
	);
}

/** A path for each pointer, from its box to its target's, in the first lane that is free all the way. */
function arrows(root: HTMLElement): string[] {
	const origin = root.getBoundingClientRect();
	const rows = [...root.querySelectorAll<HTMLElement>(".cell")];
	const edge = (row: HTMLElement) => {
		const { right, top, height } = (
			row.lastElementChild ?? row
		).getBoundingClientRect();
		return {
			x: Math.round(right - origin.left),
			y: Math.round(top + height / 2 - origin.top),
		};
	};
	const holds = ({ dataset }: HTMLElement, address: number) =>
		address >= Number(dataset.address) &&
		address < Number(dataset.address) + Number(dataset.size);
	const links = rows.flatMap((row) => {
		const target = row.dataset.target
			? rows.findLast((it) => holds(it, Number(row.dataset.target)))
			: undefined;
		return target ? { from: edge(row), to: edge(target) } : [];
	});
	const taken: { lane: number; low: number; high: number }[] = [];
	const length = ({ from, to }: (typeof links)[number]) =>
		Math.abs(from.y - to.y);
	return links
		.sort((one, other) => length(one) - length(other))
		.map(({ from, to }) => {
			const [low, high] = [Math.min(from.y, to.y), Math.max(from.y, to.y)];
			let lane = 0;
			while (
				taken.some((it) => it.lane === lane && it.low <= high && it.high >= low)
			)
				lane++;
			taken.push({ lane, low, high });
			const [x, end] = [from.x + 18 + (lane % LANES) * LANE, to.y - 4];
			const turn = end > from.y ? 4 : -4;
			return `M${from.x - 7} ${from.y}H${x - 4}q4 0 4 ${turn}V${end - turn}q0 ${turn} -4 ${turn}H${to.x + 2}`;
		});
}

export function Picture({
	picture,
	onPick,
}: {
	picture: Data;
	onPick: Pick;
}): JSX.Element {
	const { sp, below, frames, hiddenFrames, globals, heap, hiddenObjects } =
		picture;
	const root = useRef<HTMLDivElement>(null);
	const [paths, setPaths] = useState("");
	useLayoutEffect(() => {
		const element = root.current;
		if (!element?.querySelector("[data-target]")) return setPaths("");
		const draw = () => setPaths(arrows(element).join("\n"));
		const observer = new ResizeObserver(draw);
		draw();
		observer.observe(element);
		return () => observer.disconnect();
	}, [picture]);
	const rows = (cells: Cell[], base?: number) =>
		cells.map((cell) => (
			<Row key={cell.address} cell={cell} sp={base} onPick={onPick} />
		));
	const block = ({ title, cells }: Block, base?: number) => (
		<fieldset class="frame">
			<legend>{title}</legend>
			{rows(cells, base)}
			{cells.length === 0 && <p class="nothing">nothing on the stack</p>}
		</fieldset>
	);
	const isTopDrawn = frames.some(({ cells }) =>
		cells.some(({ address }) => address === sp),
	);
	return (
		<div class="picture" ref={root}>
			<h3>Stack</h3>
			<div class="loose">
				{rows(below, sp)}
				{!isTopDrawn && (
					<div class="top">
						<span class="sp">SP →</span>
						<span class="address">{hex(sp)}</span>
					</div>
				)}
			</div>
			{frames.map((frame, depth) => (
				<Fragment key={frames.length - depth}>{block(frame, sp)}</Fragment>
			))}
			{hiddenFrames > 0 && (
				<p class="nothing">and {counted(hiddenFrames, "older frame")}</p>
			)}
			{globals.length > 0 && <h3>Globals</h3>}
			<div class="loose">{rows(globals.flatMap(({ cells }) => cells))}</div>
			{heap.length > 0 && <h3>Heap</h3>}
			{hiddenObjects > 0 && (
				<p class="nothing">{counted(hiddenObjects, "older object")}, then</p>
			)}
			{heap.map((object) => block(object))}
			<svg class="arrows" aria-hidden="true">
				<marker
					id="head"
					viewBox="0 0 8 8"
					refX="7"
					refY="4"
					markerWidth="5"
					markerHeight="5"
					orient="auto"
				>
					<path d="M0 0L8 4L0 8z" />
				</marker>
				<marker
					id="tail"
					viewBox="0 0 8 8"
					refX="4"
					refY="4"
					markerWidth="4"
					markerHeight="4"
				>
					<circle cx="4" cy="4" r="4" />
				</marker>
				{paths.split("\n").map((path) => (
					<path
						key={path}
						class="pointer"
						d={path}
						marker-start="url(#tail)"
						marker-end="url(#head)"
					/>
				))}
			</svg>
		</div>
	);
}

export function drawPicture(root: Element, picture: Data, onPick: Pick): void {
	render(<Picture picture={picture} onPick={onPick} />, root);
}
