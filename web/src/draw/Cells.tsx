// The rows of the picture: a box for each cell, and a long array's elements folded under it.
import type { ComponentChildren, JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Elements } from "../../generated/Elements";
import type { PictureCell } from "../../generated/PictureCell";
import { counted, hex } from "./numbers";

export type OnPick = (cell: PictureCell, anchor: DOMRect) => void;

interface RowProps {
	cell: PictureCell;
	/** Given for a cell on the stack. */
	sp?: number;
	onPick: OnPick;
}

/** An array with more elements than this unfolds a part at a time. */
const PART = 100;
/** How many of the elements that have just changed show while the array is folded. */
const MOST_NEWS = 3;

const signedWord = (value: number): number => (value << 16) >> 16;

function Row({ cell, sp, onPick }: RowProps): JSX.Element {
	const offset = sp === undefined ? undefined : signedWord(cell.address - sp);
	const shown = cell.line === null ? cell.value : `line ${cell.line}`;
	const name = cell.kind === "return" ? "return address" : cell.name;
	const label = `${name || hex(cell.address)}: ${shown}`;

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
				aria-label={cell.changed ? `${label}, changed` : label}
				onClick={({ currentTarget }) =>
					onPick(cell, currentTarget.getBoundingClientRect())
				}
			>
				{shown}
			</button>
		</div>
	);
}

interface FoldProps {
	title: string;
	whenFolded?: ComponentChildren;
	/** Called only while it is open. */
	contents(): ComponentChildren;
}

function Fold({ title, whenFolded, contents }: FoldProps): JSX.Element {
	const [isOpen, setOpen] = useState(false);
	return (
		<div class="elements">
			<button
				type="button"
				class="fold"
				aria-expanded={isOpen}
				onClick={() => setOpen(!isOpen)}
			>
				{title}
			</button>
			{isOpen ? contents() : whenFolded}
		</div>
	);
}

function FoldedElements(props: RowProps & { elements: Elements }): JSX.Element {
	const { cell, sp, onPick } = props;
	const { size, values, changed } = props.elements;

	const row = (index: number) => {
		const element: PictureCell = {
			...cell,
			address: cell.address + index * size,
			size,
			name: `${cell.name}[${index}]`,
			value: values[index] ?? "",
			changed: changed.includes(index),
			elements: null,
		};
		return <Cell key={index} cell={element} sp={sp} onPick={onPick} />;
	};
	const rowsFrom = (first: number) =>
		values.slice(first, first + PART).map((_, at) => row(first + at));
	const part = (first: number) => (
		<Fold
			key={first}
			title={`${first} to ${Math.min(first + PART, values.length) - 1}`}
			contents={() => rowsFrom(first)}
		/>
	);

	const parts = Math.ceil(values.length / PART);
	const allParts = () =>
		Array.from({ length: parts }, (_, index) => part(index * PART));
	return (
		<Fold
			title={`${counted(values.length, "element")}${cell.name && ` of ${cell.name}`}`}
			whenFolded={changed.slice(-MOST_NEWS).map(row)}
			contents={parts > 1 ? allParts : () => rowsFrom(0)}
		/>
	);
}

/** A step changes few cells, and the rest are not drawn again. */
export function Cell(props: RowProps): JSX.Element {
	const { cell, sp } = props;
	const { elements } = cell;
	const draw = () => (
		<>
			<Row {...props} />
			{elements && <FoldedElements {...props} elements={elements} />}
		</>
	);
	return useMemo(draw, [JSON.stringify(cell), sp]);
}
