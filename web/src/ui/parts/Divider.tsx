// The bar that shares out the room between two panes.
import type { JSX } from "preact";
import { useState } from "preact/hooks";

interface Props {
	name: string;
	axis: "x" | "y";
	/** The neighbour that it sizes. The rest of the room goes to the other. */
	sizes: "next" | "previous";
}

const SMALLEST = 90;
const KEY_STEP = 24;
const STEPS: Record<Props["axis"], Record<string, number>> = {
	x: { ArrowLeft: -KEY_STEP, ArrowRight: KEY_STEP },
	y: { ArrowUp: -KEY_STEP, ArrowDown: KEY_STEP },
};

export function Divider({ name, axis, sizes }: Props): JSX.Element {
	const [percent, setPercent] = useState(50);
	const extentOf = (element: Element | null): number =>
		element?.getBoundingClientRect()[axis === "x" ? "width" : "height"] ?? 0;

	function shift(bar: HTMLElement, by: number): void {
		const sized = bar[`${sizes}ElementSibling`] as HTMLElement;
		const whole = extentOf(bar.parentElement);
		const wanted = extentOf(sized) + (sizes === "next" ? -by : by);
		const size = Math.max(SMALLEST, Math.min(wanted, whole - SMALLEST));

		sized.style.flex = `0 1 ${size}px`;
		setPercent(Math.round((100 * size) / whole));
	}

	function drag(bar: HTMLElement, event: PointerEvent): void {
		if (!bar.hasPointerCapture(event.pointerId)) return;
		const { left, top } = bar.getBoundingClientRect();
		shift(bar, axis === "x" ? event.clientX - left : event.clientY - top);
	}

	return (
		<hr
			class={`divider ${axis}`}
			tabIndex={0}
			aria-label={`Resize ${name}`}
			aria-orientation={axis === "x" ? "vertical" : "horizontal"}
			aria-valuenow={percent}
			onPointerDown={(event) =>
				event.currentTarget.setPointerCapture(event.pointerId)
			}
			onPointerMove={(event) => drag(event.currentTarget, event)}
			onKeyDown={({ currentTarget, key }) => {
				const step = STEPS[axis][key];
				if (step) shift(currentTarget, step);
			}}
		/>
	);
}
