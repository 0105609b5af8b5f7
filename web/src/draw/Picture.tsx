// The stack, the globals and the heap as boxes and arrows. The VS Code extension draws this too.
import { type JSX, render } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Picture as Data } from "../../generated/Picture";
import type { PictureBlock } from "../../generated/PictureBlock";
import type { PictureCell } from "../../generated/PictureCell";
import { arrowsIn } from "./arrows";
import { Cell, type OnPick } from "./Cells";
import { HeapShapes } from "./HeapShapes";
import { counted, hex } from "./numbers";

interface Props {
	picture: Data;
	onPick: OnPick;
}

function rowsOf(cells: PictureCell[], onPick: OnPick, sp?: number) {
	return cells.map((cell) => (
		<Cell key={cell.address} cell={cell} sp={sp} onPick={onPick} />
	));
}

function Block(props: {
	block: PictureBlock;
	sp?: number;
	onPick: OnPick;
}): JSX.Element {
	const { title, cells } = props.block;
	return (
		<fieldset class="frame">
			<legend>{title}</legend>
			{rowsOf(cells, props.onPick, props.sp)}
			{cells.length === 0 && <p class="nothing">nothing on the stack</p>}
		</fieldset>
	);
}

function Stack({ picture, onPick }: Props): JSX.Element {
	const { sp, below, frames, hiddenFrames } = picture;
	const isTopDrawn = frames.some(({ cells }) =>
		cells.some(({ address }) => address === sp),
	);

	return (
		<>
			<h3>Stack</h3>
			<div class="loose">
				{rowsOf(below, onPick, sp)}
				{!isTopDrawn && (
					<div class="top">
						<span class="sp">SP →</span>
						<span class="address">{hex(sp)}</span>
					</div>
				)}
			</div>
			{frames.map((frame, depth) => (
				<Block
					key={frames.length - depth}
					block={frame}
					sp={sp}
					onPick={onPick}
				/>
			))}
			{hiddenFrames > 0 && (
				<p class="nothing">and {counted(hiddenFrames, "older frame")}</p>
			)}
		</>
	);
}

function Arrows({ paths }: { paths: string[] }): JSX.Element {
	return (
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

			{paths.map((path) => (
				<path
					key={path}
					class="pointer"
					d={path}
					marker-start="url(#tail)"
					marker-end="url(#head)"
				/>
			))}
		</svg>
	);
}

export function Picture({ picture, onPick }: Props): JSX.Element {
	const { globals, heap, hiddenObjects } = picture;
	const root = useRef<HTMLDivElement>(null);
	// Joined, so that the same arrows are not drawn again.
	const [paths, setPaths] = useState("");

	useLayoutEffect(() => {
		const element = root.current;
		if (!element?.querySelector("[data-target]")) return setPaths("");

		const draw = () => setPaths(arrowsIn(element).join("\n"));
		const observer = new ResizeObserver(draw);
		draw();
		observer.observe(element);
		return () => observer.disconnect();
	}, [picture]);

	const globalCells = globals.flatMap(({ cells }) => cells);
	return (
		<div class="picture" ref={root}>
			<Stack picture={picture} onPick={onPick} />

			{globals.length > 0 && <h3>Globals</h3>}
			<div class="loose">{rowsOf(globalCells, onPick)}</div>

			{heap.length > 0 && <h3>Heap</h3>}
			<HeapShapes objects={heap} />
			{hiddenObjects > 0 && (
				<p class="nothing">{counted(hiddenObjects, "older object")}, then</p>
			)}
			{heap.map((object) => (
				<Block key={object.cells[0]?.address} block={object} onPick={onPick} />
			))}

			<Arrows paths={paths ? paths.split("\n") : []} />
		</div>
	);
}

export function drawPicture(
	root: Element,
	picture: Data,
	onPick: OnPick,
): void {
	render(<Picture picture={picture} onPick={onPick} />, root);
}
