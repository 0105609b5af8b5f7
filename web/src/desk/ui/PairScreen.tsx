// Two programs side by side, with the parts that match in one colour.
import type { JSX } from "preact";
import { useCallback, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { AlikePair } from "../../../generated/AlikePair";
import type { Lines } from "../../../generated/Lines";
import type { Listing } from "../../../generated/Listing";
import { Button } from "../../ui/parts/Button";
import { SCROLLABLE } from "../../ui/parts/prose";
import type { Grading } from "../grading";
import { Code, Omitted } from "./Code";
import { useAnswer, useDesk, useKeys } from "./context";
import { percent, type Side, sidesOf } from "./Summaries";

/** As many as the style sheet has. */
const COLOURS = 6;

interface HalfProps {
	side: Side;
	listing: Listing;
	parts: Lines[];
	chosen: number;
	onChoose(part: number): void;
}

function Half({
	side,
	listing,
	parts,
	chosen,
	onChoose,
}: HalfProps): JSX.Element {
	const hidden = useDesk().view.hidesNames.value ? side : undefined;
	const box = useRef<HTMLElement>(null);
	useLayoutEffect(() => {
		box.current
			?.querySelector(`[data-part="${chosen}"]`)
			?.scrollIntoView({ block: "center" });
	}, [chosen]);

	const partOfLine: number[] = [];
	for (const [part, { first, last }] of parts.entries()) {
		for (let line = first; line <= last; line++) partOfLine[line] = part;
	}

	const lines = listing.lines.map((pieces, at) => {
		const part = partOfLine[at + 1];
		const isFirst = part !== undefined && parts[part]?.first === at + 1;
		return (
			<div
				key={at}
				class={
					part === undefined
						? "desk-source"
						: `desk-source part-${part % COLOURS}`
				}
				data-part={part}
			>
				<span class="desk-number">{at + 1}</span>
				<Code pieces={pieces} hidden={hidden} />
				{isFirst && (
					<Button
						class="link"
						aria-pressed={part === chosen}
						onClick={() => onChoose(part)}
					>
						Part {part + 1}
					</Button>
				)}
			</div>
		);
	});

	return (
		<div class="desk-wide">
			<h2 class="desk-bar">
				{side.title} {!hidden && <span class="quiet">{listing.file}</span>}
			</h2>
			<section
				ref={box}
				class="desk-listing"
				aria-label={side.title}
				{...SCROLLABLE}
			>
				{lines}
				<Omitted listing={listing} />
			</section>
		</div>
	);
}

export function PairScreen(props: {
	grading: Grading;
	pair: AlikePair;
	place: number;
}): JSX.Element {
	const { grading, pair, place } = props;
	const { view } = useDesk();
	const shown = useAnswer(
		useCallback(
			() => grading.link.ask({ ask: "pair", place }),
			[grading, place],
		),
	);
	const [chosen, choose] = useState(0);
	const count = shown?.parts.length ?? 0;
	const step = (by: number) =>
		choose((chosen + by + count) % Math.max(count, 1));
	useKeys({
		Escape: () => view.showClass(),
		j: () => step(1),
		k: () => step(-1),
	});

	const [side, otherSide] = sidesOf(view, pair);
	const choice = { chosen, onChoose: choose };
	return (
		<main class="desk-stack">
			<div class="desk-bar">
				<Button class="framed" onClick={() => view.showClass()}>
					Class <kbd>Esc</kbd>
				</Button>
				<b>{percent(pair.share)} alike</b>
				<span class="quiet">
					Parts of one colour do the same. That does not say why, and it changes
					no score.
				</span>
				<Button class="framed desk-far" onClick={() => step(-1)}>
					Previous part <kbd>K</kbd>
				</Button>
				<Button class="framed" onClick={() => step(1)}>
					Next part <kbd>J</kbd>
				</Button>
			</div>
			{shown && side && otherSide && (
				<div class="desk-halves">
					<Half
						side={side}
						listing={shown.listing}
						parts={shown.parts.map((it) => it.lines)}
						{...choice}
					/>
					<Half
						side={otherSide}
						listing={shown.other}
						parts={shown.parts.map((it) => it.otherLines)}
						{...choice}
					/>
				</div>
			)}
		</main>
	);
}
