// The register bank: each cell with its number, and which of them the three buses use.
import type { JSX } from "preact";
import type { CycleView } from "../../../generated/CycleView";
import { hex } from "../numbers";
import {
	ClockMark,
	clockOf,
	contents,
	SignalLabel,
	signalNamed,
	spelling,
	widthOfPill,
} from "./labels";
import { BANK, type Point } from "./layout";

const CELL = { width: 46, height: 25 };
const COLUMN_PITCH = 48;
const ROW_PITCH = 29;
const FIRST_COLUMN = BANK.x + 38;
const FIRST_ROW = BANK.y + 30;
const FIRST_ROW_OF_CONSTANTS = BANK.y + 376;
const CELLS_IN_A_ROW = 3;

const placeOf = (column: number, top: number, row: number): Point => ({
	x: FIRST_COLUMN + column * COLUMN_PITCH,
	y: top + row * ROW_PITCH,
});

interface CellProps {
	view: CycleView;
	cell: number;
	value: number;
	at: Point;
}

function Cell({ view, cell, value, at }: CellProps): JSX.Element {
	const isOn = (bus: string) => signalNamed(view, bus)?.value === cell;
	const isWritten = isOn("C") && clockOf(view, "Bank") === "latches";
	// A cell on both buses has one ring inside the other.
	const inset = isOn("A") ? 2.5 : 0;

	return (
		<g class={isWritten ? "cell latches" : "cell"} data-cell={cell}>
			<rect {...at} {...CELL} rx={4} />
			{isOn("A") && <rect class="ring a-bus" {...at} {...CELL} rx={4} />}
			{isOn("B") && (
				<rect
					class="ring b-bus"
					x={at.x + inset}
					y={at.y + inset}
					width={CELL.width - 2 * inset}
					height={CELL.height - 2 * inset}
					rx={4}
				/>
			)}
			<text class="number" x={at.x + 5} y={at.y + CELL.height / 2}>
				{cell}
			</text>
			<text class="held" x={at.x + CELL.width - 5} y={at.y + CELL.height / 2}>
				{hex(value, 2)}
			</text>
		</g>
	);
}

function Registers({ view }: { view: CycleView }): JSX.Element {
	const firstCell = ({ bytes }: CycleView["registers"][0]) =>
		bytes[0]?.cell ?? null;
	const inBank = view.registers
		.filter((register) => firstCell(register) !== null)
		.toSorted(
			(one, other) => Number(firstCell(one)) - Number(firstCell(other)),
		);

	return (
		<>
			{inBank.map(({ name, bytes }, row) => (
				<g key={name}>
					<text
						class="name"
						x={BANK.x + 9}
						y={placeOf(0, FIRST_ROW, row).y + CELL.height / 2}
					>
						{name}
					</text>
					{bytes.map(({ cell, before }, column) => (
						<Cell
							key={cell}
							view={view}
							cell={cell ?? 0}
							value={before}
							at={placeOf(column, FIRST_ROW, row)}
						/>
					))}
				</g>
			))}
		</>
	);
}

function Constants({ view }: { view: CycleView }): JSX.Element {
	const place = (index: number) =>
		placeOf(
			index % CELLS_IN_A_ROW,
			FIRST_ROW_OF_CONSTANTS,
			Math.floor(index / CELLS_IN_A_ROW),
		);

	return (
		<>
			<text class="note" x={BANK.x + 9} y={FIRST_ROW_OF_CONSTANTS - 12}>
				Constants
			</text>
			{view.constants.map(({ cell, value }, index) => (
				<Cell
					key={cell}
					view={view}
					cell={cell}
					value={value}
					at={place(index)}
				/>
			))}
		</>
	);
}

/** The signal that names a cell, and that cell. `at` is where it starts. */
function Choice(props: {
	view: CycleView;
	name: string;
	at: Point;
}): JSX.Element | null {
	const { view, name, at } = props;
	const signal = signalNamed(view, name);
	if (!signal) return null;

	const width = widthOfPill(spelling(signal));
	const isConstant = view.constants.some(({ cell }) => cell === signal.value);
	return (
		<>
			<SignalLabel signal={signal} at={{ x: at.x + width / 2, y: at.y }} />
			<text class="note" x={at.x + width + 5} y={at.y}>
				{isConstant ? `constant ${signal.names}` : signal.names}
			</text>
		</>
	);
}

export function Bank({ view }: { view: CycleView }): JSX.Element {
	const clock = clockOf(view, "Bank");
	const target = signalNamed(view, "C")?.value;
	const bytes = view.registers.flatMap((register) => register.bytes);
	const written = bytes.find(({ cell }) => cell !== null && cell === target);
	const foot = {
		x: BANK.x + 6,
		y: BANK.y + BANK.height - 38,
		width: BANK.width - 12,
		height: 32,
	};
	const middleOfFoot = foot.y + foot.height / 2;

	return (
		<g data-part="Bank">
			<rect class="body" {...BANK} rx={8} />
			<text class="name" x={BANK.x + 9} y={BANK.y + 15}>
				Register bank
			</text>
			<Registers view={view} />
			<Constants view={view} />

			<g class={`register ${clock}`}>
				{clock !== "still" && <rect class="body" {...foot} rx={6} />}
				<ClockMark
					name="LoadCk"
					state={clock}
					at={{ x: foot.x + 8, y: middleOfFoot }}
				/>
				{written && clock === "latches" && view.fault === null && (
					<text class="held" x={foot.x + foot.width - 8} y={middleOfFoot}>
						{contents(written, true)}
					</text>
				)}
			</g>

			<Choice view={view} name="A" at={{ x: 280, y: 355 }} />
			<Choice view={view} name="B" at={{ x: 280, y: 403 }} />
			<Choice view={view} name="C" at={{ x: BANK.x + 4, y: 572 }} />
		</g>
	);
}
