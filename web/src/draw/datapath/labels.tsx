// The small pieces that the parts of the datapath share.
import type { JSX } from "preact";
import type { CycleView } from "../../../generated/CycleView";
import type { Part } from "../../../generated/Part";
import type { SignalView } from "../../../generated/SignalView";
import { hex } from "../numbers";
import type { Point } from "./layout";

/** Of a character in a pill, whose font has one width. */
const CHARACTER_WIDTH = 7.9;
const PILL_HEIGHT = 18;
const PILL_PADDING = 8;

export const widthOfPill = (text: string): number =>
	text.length * CHARACTER_WIDTH + PILL_PADDING;

/** `at` is its middle. */
export function Pill(props: {
	class: string;
	at: Point;
	text: string;
}): JSX.Element {
	const { at, text } = props;
	const width = widthOfPill(text);
	return (
		<g class={`pill ${props.class}`}>
			<rect
				x={at.x - width / 2}
				y={at.y - PILL_HEIGHT / 2}
				width={width}
				height={PILL_HEIGHT}
				rx={5}
			/>
			<text x={at.x} y={at.y}>
				{text}
			</text>
		</g>
	);
}

export const signalNamed = (
	view: CycleView,
	name: string,
): SignalView | undefined =>
	view.signals.find((signal) => signal.name === name);

/** A signal is missing if a clock needs it and the cycle does not give it. */
export type SignalState = "unset" | "missing" | "unneeded" | "needed";

export function stateOf(signal: SignalView | undefined): SignalState {
	if (!signal || signal.value === null)
		return signal?.isNeeded ? "missing" : "unset";
	return signal.isNeeded ? "needed" : "unneeded";
}

export function spelling({ name, value, isNeeded }: SignalView): string {
	if (value !== null) return `${name}=${value}`;
	return isNeeded ? `${name}=?` : name;
}

export function SignalLabel(props: {
	signal: SignalView | undefined;
	at: Point;
}): JSX.Element | null {
	const { signal, at } = props;
	if (!signal) return null;
	return (
		<Pill class={`signal ${stateOf(signal)}`} at={at} text={spelling(signal)} />
	);
}

/** A clock that pulses with nothing to latch is starved. */
export type ClockState = "still" | "latches" | "starved";

export function clockOf(view: CycleView, part: Part): ClockState {
	const clock = view.clocks.find(({ parts }) => parts.includes(part));
	if (!clock) return "still";
	return clock.latches ? "latches" : "starved";
}

/** A clock's name, behind the sign of a pulse. `at` is where it starts. */
export function ClockMark(props: {
	name: string;
	state: ClockState;
	at: Point;
}): JSX.Element {
	const { name, state, at } = props;

	return (
		<g class={`clock ${state}`}>
			<path d={`M ${at.x} ${at.y + 4} h 3 v -8 h 6 v 8 h 3`} />
			<text x={at.x + 16} y={at.y}>
				{name}
			</text>
		</g>
	);
}

/** A value, and behind an arrow the one that takes its place. */
export function contents(
	{ before, after }: { before: number; after: number },
	isWritten: boolean,
	digits = 2,
): string {
	const old = hex(before, digits);
	return isWritten ? `${old}→${hex(after, digits)}` : old;
}
