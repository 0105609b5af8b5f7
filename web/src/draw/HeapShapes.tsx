// The objects of the heap that point to one another, laid out as the list or the tree that they are.
import type { JSX } from "preact";
import type { PictureBlock } from "../../generated/PictureBlock";
import { type Branch, Branches } from "./Branches";
import { hex } from "./numbers";

/** The objects by their addresses, and the names of the fields that link them. */
interface Heap {
	objects: Map<number, PictureBlock>;
	linkNames: Set<string>;
	/** Those of them that the drawing follows. */
	followed: Set<string>;
}

/** Where a link leads: to an object that is drawn there, or else to a remark. */
type Shape = { object: PictureBlock; links: Shape[] } | { remark: string };

const NULL = "∅";

const addressOf = ({ cells }: PictureBlock): number => cells[0]?.address ?? 0;

/** A field of an object without trace tags is known by its offset. */
function fieldsOf(object: PictureBlock) {
	return object.cells.map((cell) => ({
		cell,
		name: cell.name || String(cell.address - addressOf(object)),
	}));
}

function heapOf(blocks: PictureBlock[]): Heap {
	const objects = new Map(blocks.map((block) => [addressOf(block), block]));
	const links = blocks.flatMap((from) =>
		fieldsOf(from).flatMap(({ name, cell }) => {
			const to = objects.get(cell.target ?? -1);
			return to ? { name, from, to } : [];
		}),
	);
	const linkNames = new Set(links.map(({ name }) => name));

	// A doubly linked list is still a list: one of its two fields only leads back.
	const isMirrored = ({ from, to, name }: (typeof links)[number]) =>
		links.some((it) => it.from === to && it.to === from && it.name !== name);
	const [, backward] = linkNames;
	const isDoublyLinked = linkNames.size === 2 && links.every(isMirrored);

	const followed = new Set(linkNames);
	if (isDoublyLinked && backward !== undefined) followed.delete(backward);
	return { objects, linkNames, followed };
}

/** An object is drawn once. A second link to it, as in a ring, only names it. */
function shapeFrom(object: PictureBlock, heap: Heap, drawn: Set<PictureBlock>) {
	drawn.add(object);
	const fields = fieldsOf(object).filter(({ name }) => heap.followed.has(name));

	const links = fields.map(({ cell }): Shape => {
		const target = heap.objects.get(cell.target ?? -1);
		if (!target)
			return { remark: Number(cell.value) === 0 ? NULL : cell.value };
		if (drawn.has(target)) return { remark: `↩ ${hex(addressOf(target))}` };
		return shapeFrom(target, heap, drawn);
	});
	return { object, links };
}

function shapesIn(heap: Heap): Shape[] {
	const objects = [...heap.objects.values()];
	const links = objects
		.flatMap(fieldsOf)
		.filter(({ name }) => heap.followed.has(name));
	const targets = new Set(links.map(({ cell }) => cell.target));
	const heads = objects.filter((object) => !targets.has(addressOf(object)));

	// A ring has no head, so it starts at its oldest object.
	const drawn = new Set<PictureBlock>();
	const shapes: Shape[] = [];
	for (const object of [...heads, ...objects]) {
		if (drawn.has(object)) continue;
		const shape = shapeFrom(object, heap, drawn);
		if (shape.links.some((link) => "object" in link)) shapes.push(shape);
	}
	return shapes;
}

function Node({ shape, heap }: { shape: Shape; heap: Heap }): JSX.Element {
	if ("remark" in shape) return <span class="end">{shape.remark}</span>;

	const data = fieldsOf(shape.object).filter(
		({ name }) => !heap.linkNames.has(name),
	);
	return (
		<span class="node">
			<small>{hex(addressOf(shape.object))}</small>
			{data.map(({ cell }) => cell.value).join(", ")}
		</span>
	);
}

/** Its objects in order, and how it ends. Gives nothing if it branches. */
function asList(shape: Shape): Shape[] | undefined {
	if ("remark" in shape) return [shape];

	const [next, ...others] = shape.links;
	if (!next) return [shape];
	if (others.length > 0) return undefined;

	const rest = asList(next);
	return rest && [shape, ...rest];
}

function asBranch(shape: Shape, place: number, heap: Heap): Branch {
	const links = "links" in shape ? shape.links : [];
	const isLeaf = links.every(
		(link) => "remark" in link && link.remark === NULL,
	);

	return {
		key: String(place),
		node: <Node shape={shape} heap={heap} />,
		children: isLeaf ? [] : links.map((link, at) => asBranch(link, at, heap)),
	};
}

function Structure({ shape, heap }: { shape: Shape; heap: Heap }): JSX.Element {
	const list = asList(shape);
	if (!list) {
		return (
			<figure class="heap-shape" aria-label="A tree on the heap">
				<Branches of={[asBranch(shape, 0, heap)]} />
			</figure>
		);
	}

	return (
		<figure class="heap-shape" aria-label="A list on the heap">
			<ol class="chain">
				{[...list.entries()].map(([place, item]) => (
					<li key={place}>
						<Node shape={item} heap={heap} />
					</li>
				))}
			</ol>
		</figure>
	);
}

export function HeapShapes(props: { objects: PictureBlock[] }): JSX.Element {
	const heap = heapOf(props.objects);
	return (
		<>
			{[...shapesIn(heap).entries()].map(([place, shape]) => (
				<Structure key={place} shape={shape} heap={heap} />
			))}
		</>
	);
}
