// All 64 KiB, of which only the rows in sight are asked for and drawn.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Byte } from "../../generated/Byte";
import type { View } from "../../generated/View";
import { hex } from "../draw/numbers";
import { core } from "../state/core";
import { report } from "../state/notices";
import { memoryWindow } from "../state/run";
import { inspect } from "./Inspect";
import { Entry } from "./Panes";

const [ROW_HEIGHT, PER_ROW, SIZE] = [24, 8, 0x10000];
const ARROWS: Record<string, number> = {
	ArrowLeft: -1,
	ArrowRight: 1,
	ArrowUp: -PER_ROW,
	ArrowDown: PER_ROW,
};

/** It outlives a visit to another tab. */
let scrolled = 0;

const printable = ({ value }: Byte): string =>
	value >= 32 && value < 127 ? String.fromCharCode(value) : "·";

export function Memory({
	view: { memory, memoryStart },
}: {
	view: View;
}): JSX.Element {
	const scroller = useRef<HTMLDivElement>(null);
	const [sought, setSought] = useState<number>();
	function ask(): void {
		scrolled = scroller.current?.scrollTop ?? 0;
		const start = Math.max(0, Math.floor(scrolled / ROW_HEIGHT) - 2) * PER_ROW;
		const size = (Math.ceil(innerHeight / ROW_HEIGHT) + 2) * PER_ROW;
		memoryWindow.value = {
			memoryStart: start,
			memorySize: Math.min(size, SIZE - start),
		};
	}
	useLayoutEffect(() => {
		scroller.current?.scrollTo(0, scrolled);
		ask();
		return () => {
			memoryWindow.value = { memoryStart: 0, memorySize: 0 };
		};
	}, []);
	async function goTo(place: string): Promise<void> {
		const address = await core.value.debug<number>("pep9/address", { place });
		setSought(address);
		scroller.current?.scrollTo(
			0,
			(Math.floor(address / PER_ROW) - 1) * ROW_HEIGHT,
		);
	}
	const byteButton = (byte: Byte, address: number) => (
		<button
			key={address}
			id={`byte-${address}`}
			type="button"
			tabIndex={
				address === (sought ?? -1) || address === memoryStart + 2 * PER_ROW
					? 0
					: -1
			}
			class={`${byte.region} ${byte.changed ? "changed" : ""} ${address === sought ? "sought" : ""}`}
			aria-label={`${hex(address)}: ${hex(byte.value, 2)}, ${byte.region}${byte.changed ? ", changed" : ""}`}
			onKeyDown={(event) => {
				const by = ARROWS[event.key];
				if (by) event.preventDefault();
				if (by) document.getElementById(`byte-${address + by}`)?.focus();
			}}
			onClick={({ currentTarget }) =>
				inspect(
					{
						title: `Byte ${hex(address)}`,
						value: `0x${hex(byte.value, 2)}`,
						where: { to: "memory", address, size: 1 },
					},
					currentTarget.getBoundingClientRect(),
				)
			}
		>
			{hex(byte.value, 2)}
		</button>
	);
	const rows = Array.from({ length: memory.length / PER_ROW }, (_, row) => {
		const [start, bytes] = [
			memoryStart + row * PER_ROW,
			memory.slice(row * PER_ROW, (row + 1) * PER_ROW),
		];
		return (
			<div
				key={start}
				class="row"
				style={{ top: `${(start / PER_ROW) * ROW_HEIGHT}px` }}
			>
				<span class="quiet">{hex(start)}</span>
				{bytes.map((byte, at) => byteButton(byte, start + at))}
				<span>{bytes.map(printable).join("")}</span>
			</div>
		);
	});
	return (
		<div class="memory">
			<Entry
				label="Go to"
				hint="Go to an address or a symbol: FB8F, $sp"
				onEnter={(it) => goTo(it).catch(report)}
			/>
			<p class="legend">
				{["code", "data", "heap", "free", "stack", "system"].map((region) => (
					<span key={region} class={region}>
						{region}
					</span>
				))}
			</p>
			<div class="dump" ref={scroller} onScroll={ask}>
				<div style={{ height: `${(SIZE / PER_ROW) * ROW_HEIGHT}px` }}>
					{rows}
				</div>
			</div>
		</div>
	);
}
