// The parts of the datapath beside the bank.
import type { JSX } from "preact";
import type { CycleView } from "../../../generated/CycleView";
import { hex } from "../numbers";
import {
	ClockMark,
	clockOf,
	contents,
	Pill,
	SignalLabel,
	signalNamed,
	spelling,
	stateOf,
} from "./labels";
import {
	ALU,
	AND_Z,
	MEMORY,
	type MuxInput,
	type MuxPlace,
	type RegisterPlace,
} from "./layout";

interface Props {
	view: CycleView;
}

export function Register({
	view,
	place,
}: Props & { place: RegisterPlace }): JSX.Element {
	const { part, name, clock, ...box } = place;
	const register = view.registers.find((it) => it.name === name);
	const [byte] = register?.bytes ?? [];
	const state = clockOf(view, part);
	// A cycle that is a fault changes nothing.
	const isWritten = state === "latches" && view.fault === null;
	const valueY = box.y + (register?.isFlag ? 12 : box.height / 2);

	return (
		<g class={`register ${state}`} data-part={part}>
			<rect class="body" {...box} rx={6} />
			<text class="name" x={box.x + 7} y={box.y + 12}>
				{name}
			</text>
			<ClockMark
				name={clock}
				state={state}
				at={{ x: box.x + 7, y: box.y + 28 }}
			/>
			<text class="held" x={box.x + box.width - 7} y={valueY}>
				{byte && contents(byte, isWritten, register?.isFlag ? 1 : 2)}
			</text>
		</g>
	);
}

/** How much shorter a multiplexer is at its output, at each end. */
const TAPER = 9;

export function Mux({ view, place }: Props & { place: MuxPlace }): JSX.Element {
	const { x, y, width, height, facing, inputs } = place;
	const signal = signalNamed(view, place.name);
	const [back, front] = facing === "right" ? [x, x + width] : [x + width, x];
	const inward = facing === "right" ? 1 : -1;
	const outline = `M ${back} ${y} L ${front} ${y + TAPER} V ${y + height - TAPER} L ${back} ${y + height} Z`;

	// The chosen input is joined to the output, like a switch.
	const way = ({ y: from, outputY = y + height / 2 }: MuxInput) =>
		`M ${back + 15 * inward} ${from} L ${front} ${outputY}`;
	const isChosen = ({ chosenBy }: MuxInput) => chosenBy === signal?.value;

	return (
		<g class={`steered ${stateOf(signal)}`} data-part={place.part}>
			<path class="body" d={outline} />
			<path class="switch" d={inputs.filter(isChosen).map(way).join(" ")} />
			{inputs.map((input) => (
				<text
					key={input.y}
					class={isChosen(input) ? "input chosen" : "input"}
					x={back + 8 * inward}
					y={input.y}
				>
					{input.chosenBy}
				</text>
			))}
			<SignalLabel signal={signal} at={place.label} />
		</g>
	);
}

/** Breaks a function's words into lines that fit the ALU. */
const linesOf = (words: string): string[] =>
	words.match(/\S.{0,14}(?= |$)/g) ?? [];

export function Alu({ view }: Props): JSX.Element {
	const signal = signalNamed(view, "ALU");
	const { x, y, width, height } = ALU;
	const middle = { x: x + width / 2, y: y + height / 2 };
	const outline = `M ${x} ${y} H ${x + width - 14} l 14 14 V ${y + height - 14} l -14 14 H ${x} Z`;
	const lines = linesOf(signal?.names ?? "");
	const firstLineY = middle.y + 10 - 7.5 * (lines.length - 1);

	return (
		<g class={`steered ${stateOf(signal)}`} data-part="Alu">
			<path class="body" d={outline} />
			<SignalLabel signal={signal} at={{ x: middle.x, y: y + 22 }} />
			{lines.map((line, index) => (
				<text
					key={line}
					class="function"
					x={middle.x}
					y={firstLineY + 15 * index}
				>
					{line}
				</text>
			))}
			<text class="input" x={x + 9} y={314}>
				a
			</text>
			<text class="input" x={x + 9} y={386}>
				b
			</text>
		</g>
	);
}

export function AndZ({ view }: Props): JSX.Element {
	const signal = signalNamed(view, "AndZ");
	return (
		<g class={`steered ${stateOf(signal)}`} data-part="AndZ">
			<rect class="body" {...AND_Z} rx={11} />
			<text
				class="gate"
				x={AND_Z.x + AND_Z.width / 2}
				y={AND_Z.y + AND_Z.height / 2}
			>
				{signal && spelling(signal)}
			</text>
		</g>
	);
}

/** An access is ready in the last of these. */
const ACCESS_CYCLES = [1, 2, 3];

function accessWords({ memory: { direction, count } }: CycleView): string {
	if (direction === null) return "no access";
	if (count === 0) return "not begun";
	return count === ACCESS_CYCLES.length ? "ready" : "not ready";
}

export function Memory({ view }: Props): JSX.Element {
	const { direction, count, bytes } = view.memory;
	const isAwaited = view.stops.some(({ part }) => part === "Memory");
	const isWritten =
		direction === "write" &&
		count === ACCESS_CYCLES.length &&
		view.fault === null;
	const { x, y, width } = MEMORY;
	const middle = x + width / 2;

	let state = direction === null ? "unset" : "needed";
	if (isAwaited) state = "missing";
	let signal = direction === "write" ? "MemWrite" : "MemRead";
	if (direction === null) signal = isAwaited ? "MemRead?" : "";

	return (
		<g class={`steered ${state}`} data-part="Memory">
			<rect class="body" {...MEMORY} rx={8} />
			<text class="name centred" x={middle} y={y + 17}>
				Memory
			</text>
			{signal && (
				<Pill
					class={`signal ${direction ? "needed" : "missing"}`}
					at={{ x: middle, y: y + 44 }}
					text={signal}
				/>
			)}
			{ACCESS_CYCLES.map((cycle) => (
				<g key={cycle} class={cycle <= count ? "beat reached" : "beat"}>
					<circle cx={middle + 31 * (cycle - 2)} cy={y + 77} r={12} />
					<text x={middle + 31 * (cycle - 2)} y={y + 77}>
						{cycle}
					</text>
				</g>
			))}
			<text class="access" x={middle} y={y + 105}>
				{accessWords(view)}
			</text>

			{bytes.map((byte, row) => {
				const top = y + (bytes.length === 1 ? 150 : 128) + 56 * row;
				return (
					<g key={byte.address} class={isWritten ? "cell latches" : "cell"}>
						<rect x={x + 10} y={top} width={width - 20} height={48} rx={6} />
						<text class="address" x={middle} y={top + 14}>
							{`Mem[${hex(byte.address)}]`}
						</text>
						<text class="held centred" x={middle} y={top + 33}>
							{contents(byte, isWritten)}
						</text>
					</g>
				);
			})}
		</g>
	);
}
