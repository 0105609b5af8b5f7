// All 64 KiB, of which only the rows in sight are asked for and drawn.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Byte } from "../../../generated/Byte";
import type { Region } from "../../../generated/Region";
import type { View } from "../../../generated/View";
import { hex } from "../../draw/numbers";
import type { Subject } from "../../state/layout";
import { usePage } from "../page";
import { Entry, useReading } from "../parts/fields";

const SIZE = 0x10000;
const PER_ROW = 8;
const ROW_HEIGHT = 24;
/** Rows that are drawn above those in sight, for the arrow keys to move into. */
const SPARE_ROWS = 2;

const REGIONS: Region[] = ["code", "data", "heap", "free", "stack", "system"];
const ARROWS: Record<string, number> = {
	ArrowLeft: -1,
	ArrowRight: 1,
	ArrowUp: -PER_ROW,
	ArrowDown: PER_ROW,
};

const topOf = (address: number): number =>
	Math.floor(address / PER_ROW) * ROW_HEIGHT;

const printable = ({ value }: Byte): string =>
	value >= 32 && value < 127 ? String.fromCharCode(value) : "·";

interface ByteProps {
	byte: Byte;
	address: number;
	isSought: boolean;
	/** Tab reaches one byte, and the arrows the rest. */
	isTabStop: boolean;
}

function ByteBox({
	byte,
	address,
	isSought,
	isTabStop,
}: ByteProps): JSX.Element {
	const { layout } = usePage();
	const { region, changed } = byte;
	const digits = hex(byte.value, 2);

	function onKeyDown(event: KeyboardEvent): void {
		const by = ARROWS[event.key];
		if (!by) return;
		event.preventDefault();
		document.getElementById(`byte-${address + by}`)?.focus();
	}

	function inspect(anchor: DOMRect): void {
		const subject: Subject = {
			title: `Byte ${hex(address)}`,
			value: `0x${digits}`,
			where: { to: "memory", address, size: 1 },
		};
		layout.open({ is: "inspect", subject, anchor });
	}

	return (
		<button
			id={`byte-${address}`}
			type="button"
			tabIndex={isSought || isTabStop ? 0 : -1}
			class={`${region} ${changed ? "changed" : ""} ${isSought ? "sought" : ""}`}
			aria-label={`${hex(address)}: ${digits}, ${region}${changed ? ", changed" : ""}`}
			onKeyDown={onKeyDown}
			onClick={({ currentTarget }) =>
				inspect(currentTarget.getBoundingClientRect())
			}
		>
			{digits}
		</button>
	);
}

function Rows({ view, sought }: { view: View; sought?: number }): JSX.Element {
	const { memory, memoryStart } = view;
	const firstInSight = memoryStart + SPARE_ROWS * PER_ROW;

	const row = (_: unknown, index: number) => {
		const start = memoryStart + index * PER_ROW;
		const bytes = memory.slice(index * PER_ROW, (index + 1) * PER_ROW);
		return (
			<div key={start} class="row" style={{ top: `${topOf(start)}px` }}>
				<span class="quiet">{hex(start)}</span>
				{bytes.map((byte, offset) => (
					<ByteBox
						key={start + offset}
						byte={byte}
						address={start + offset}
						isSought={start + offset === sought}
						isTabStop={start + offset === firstInSight}
					/>
				))}
				<span>{bytes.map(printable).join("")}</span>
			</div>
		);
	};

	return (
		<div style={{ height: `${topOf(SIZE)}px` }}>
			{Array.from({ length: memory.length / PER_ROW }, row)}
		</div>
	);
}

export function Memory({ view }: { view: View }): JSX.Element {
	const { core, run, layout, notices } = usePage();
	const scroller = useRef<HTMLDivElement>(null);
	const [sought, setSought] = useState<number>();

	function askForRows(): void {
		layout.memoryScroll = scroller.current?.scrollTop ?? 0;
		const firstRow = Math.floor(layout.memoryScroll / ROW_HEIGHT) - SPARE_ROWS;
		const rows = Math.ceil(innerHeight / ROW_HEIGHT) + SPARE_ROWS;
		const memoryStart = Math.max(0, firstRow) * PER_ROW;
		const memorySize = Math.min(rows * PER_ROW, SIZE - memoryStart);
		run.memoryWindow.value = { memoryStart, memorySize };
	}

	useLayoutEffect(() => {
		scroller.current?.scrollTo(0, layout.memoryScroll);
		askForRows();
		return () => {
			run.memoryWindow.value = { memoryStart: 0, memorySize: 0 };
		};
	}, []);

	const addressOf = (place: string) =>
		core.connection.debug<number>("pep9/address", { place });
	const reading = useReading(
		async (place) => `This is 0x${hex(await addressOf(place))}.`,
	);

	async function goTo(place: string): Promise<void> {
		const address = await addressOf(place);
		setSought(address);
		scroller.current?.scrollTo(0, topOf(address) - ROW_HEIGHT);
	}

	return (
		<div class="memory">
			<Entry
				label="Go to"
				hint="Go to an address or a symbol: 0xFB8F, $sp"
				onEnter={(place) => goTo(place).catch(notices.report)}
				onInput={reading.onInput}
			/>
			{reading.note}
			<p class="legend">
				{REGIONS.map((region) => (
					<span key={region} class={region}>
						{region}
					</span>
				))}
			</p>
			<div class="dump" ref={scroller} onScroll={askForRows}>
				<Rows view={view} sought={sought} />
			</div>
		</div>
	);
}
