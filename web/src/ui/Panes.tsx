// Panes that fold, and the bars that share out the room between them.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { prefer, preference } from "../state/storage";

const SMALLEST = 90;
const KEY_STEP = 24;

/** Text that scrolls must take the focus, or the keyboard could not scroll it. */
export const SCROLLABLE = { tabIndex: 0 };

interface PaneProps {
	title: string;
	class: string;
	startsFolded?: boolean;
	tools?: ComponentChildren;
	children: ComponentChildren;
}

export function Pane({
	title,
	class: name,
	startsFolded = false,
	tools,
	children,
}: PaneProps): JSX.Element {
	const [isOpen, setOpen] = useState(
		(preference(`pane.${name}`) ?? String(!startsFolded)) === "true",
	);
	const toggle = () => {
		prefer(`pane.${name}`, String(!isOpen));
		setOpen(!isOpen);
	};
	return (
		<section class={`pane ${name} ${isOpen ? "" : "folded"}`}>
			<header>
				<h2>
					<button type="button" aria-expanded={isOpen} onClick={toggle}>
						{title}
					</button>
				</h2>
				{isOpen && tools}
			</header>
			{isOpen && <div class="body">{children}</div>}
		</section>
	);
}

/** Sizes the element after it, or the one before. The rest of the room goes to its neighbour. */
export function Divider({
	name,
	axis,
	sizes,
}: {
	name: string;
	axis: "x" | "y";
	sizes: "next" | "previous";
}) {
	const [share, setShare] = useState(50);
	const extent = (it: Element | null) =>
		it?.getBoundingClientRect()[axis === "x" ? "width" : "height"] ?? 0;
	function shift(bar: HTMLElement, by: number): void {
		const [sized, whole] = [
			bar[`${sizes}ElementSibling`] as HTMLElement,
			extent(bar.parentElement),
		];
		const size = Math.max(
			SMALLEST,
			Math.min(extent(sized) + (sizes === "next" ? -by : by), whole - SMALLEST),
		);
		sized.style.flex = `0 1 ${size}px`;
		setShare(Math.round((100 * size) / whole));
	}
	const keys =
		axis === "x" ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
	return (
		<hr
			class={`divider ${axis}`}
			tabIndex={0}
			aria-label={`Resize ${name}`}
			aria-orientation={axis === "x" ? "vertical" : "horizontal"}
			aria-valuenow={share}
			onPointerDown={(event) =>
				event.currentTarget.setPointerCapture(event.pointerId)
			}
			onPointerMove={({ currentTarget: bar, pointerId, clientX, clientY }) => {
				const { left, top } = bar.getBoundingClientRect();
				if (bar.hasPointerCapture(pointerId))
					shift(bar, axis === "x" ? clientX - left : clientY - top);
			}}
			onKeyDown={({ currentTarget, key }) =>
				keys.includes(key) &&
				shift(currentTarget, key === keys[0] ? -KEY_STEP : KEY_STEP)
			}
		/>
	);
}

interface TabsProps<Name extends string> {
	label: string;
	names: readonly Name[];
	chosen: string;
	onChoose(name: Name): void;
}

export function Tabs<Name extends string>({
	label,
	names,
	chosen,
	onChoose,
}: TabsProps<Name>): JSX.Element {
	const list = useRef<HTMLDivElement>(null);
	useLayoutEffect(() => {
		list.current
			?.querySelector('[aria-selected="true"]')
			?.scrollIntoView({ block: "nearest", inline: "nearest" });
	}, [chosen]);
	return (
		<div ref={list} class="tabs" role="tablist" aria-label={label}>
			{names.map((name) => (
				<button
					key={name}
					type="button"
					role="tab"
					aria-selected={name === chosen}
					onClick={() => onChoose(name)}
				>
					{name}
				</button>
			))}
		</div>
	);
}

/** One line to type, which Enter hands over. */
export function Entry({
	label,
	hint,
	onEnter,
}: {
	label: string;
	hint: string;
	onEnter(text: string): void;
}) {
	return (
		<input
			class="entry"
			aria-label={label}
			placeholder={hint}
			spellcheck={false}
			autocapitalize="off"
			onKeyDown={({ key, currentTarget }) => {
				if (key !== "Enter" || currentTarget.value.trim() === "") return;
				onEnter(currentTarget.value.trim());
				currentTarget.value = "";
			}}
		/>
	);
}
