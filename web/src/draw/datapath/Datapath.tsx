// One moment of microcode: what the cycle does in words, and on the datapath. The VS Code
// extension draws this too.
import { type JSX, render } from "preact";
import type { Clock } from "../../../generated/Clock";
import type { CycleView } from "../../../generated/CycleView";
import type { MicroMoment } from "../../../generated/MicroMoment";
import { Bank } from "./Bank";
import { HEIGHT, LAYOUTS, WIDTH } from "./layout";
import { Alu, AndZ, Memory, Mux, Register } from "./parts";
import { Values, Wires } from "./Wires";

const BUS_WORDS = { oneByte: "one-byte", twoByte: "two-byte" };

const withArrows = (words: string): string => words.replaceAll("<-", "←");

const FLAGS: Clock[] = ["N", "Z", "V", "C", "S"];

/** Several flags share one phrase, or the caption would crowd out the picture that shows them. */
function phrasesOf({ meaning, clocks }: CycleView): string[] {
	const flags = clocks.filter(({ clock }) => FLAGS.includes(clock));
	if (flags.length < 2) return meaning;

	const isOfFlag = (words: string) => flags.some((it) => it.meaning === words);
	const names = flags.map(({ clock }) => clock).join(", ");
	return [
		...meaning.filter((words) => !isOfFlag(words)),
		`${names} <- the ALU's flags`,
	];
}

function BusNames(): JSX.Element {
	return (
		<g class="bus-names">
			<text class="a-bus" x={218} y={316}>
				A bus
			</text>
			<text class="b-bus" x={218} y={406}>
				B bus
			</text>
			<text class="c-bus" x={218} y={578}>
				C bus
			</text>
			<text x={686} y={587}>
				NZVC
			</text>
		</g>
	);
}

function Circuit({ view }: { view: CycleView }): JSX.Element {
	const { registers, muxes } = LAYOUTS[view.bus];
	return (
		<svg
			viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
			role="img"
			aria-label={`The datapath of the ${BUS_WORDS[view.bus]} bus`}
		>
			<Wires view={view} />
			<BusNames />
			<Bank view={view} />
			<Memory view={view} />
			<Alu view={view} />
			<AndZ view={view} />
			{registers.map((place) => (
				<Register key={place.part} view={view} place={place} />
			))}
			{muxes.map((place) => (
				<Mux key={place.part} view={view} place={place} />
			))}
			<Values view={view} />
		</svg>
	);
}

function Caption({ moment }: { moment: MicroMoment }): JSX.Element {
	const { line, position, view, ending, hasFailed } = moment;
	if (line === null) {
		const [outcome, firstFailure = ""] = ending;
		return (
			<figcaption>
				<b class={hasFailed ? "bad" : ""}>{outcome}</b>
				<span class="transfers">{firstFailure.split("\n")[0]}</span>
			</figcaption>
		);
	}

	return (
		<figcaption>
			<b>Cycle {position + 1}</b>
			{view.fault ? (
				<span class="bad">{view.fault}</span>
			) : (
				phrasesOf(view).map((words) => (
					<span key={words} class="transfers">
						{withArrows(words)}
					</span>
				))
			)}
		</figcaption>
	);
}

export function Datapath({ moment }: { moment: MicroMoment }): JSX.Element {
	return (
		<figure class="datapath">
			<Caption moment={moment} />
			<Circuit view={moment.view} />
		</figure>
	);
}

export function drawDatapath(root: Element, moment: MicroMoment): void {
	render(<Datapath moment={moment} />, root);
}
