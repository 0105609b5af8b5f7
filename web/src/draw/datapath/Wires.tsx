// The wires of the datapath, and the values on them.
import type { JSX } from "preact";
import type { CycleView } from "../../../generated/CycleView";
import type { Part } from "../../../generated/Part";
import type { WireView } from "../../../generated/WireView";
import { hex } from "../numbers";
import { Pill } from "./labels";
import { type Route, routeOf } from "./routes";

/** In the order that they are drawn, so that a lit wire lies on top. */
const MANNERS = ["idle", "starved", "lit"] as const;
type Manner = (typeof MANNERS)[number];

const ANGLES = { right: 0, down: 90, left: 180, up: 270 };

/** What these give out is written in them already. */
const HOLDERS: Part[] = [
	"N",
	"Z",
	"V",
	"C",
	"S",
	"Mara",
	"Marb",
	"Mdr",
	"Mdre",
	"Mdro",
];

interface Drawn {
	wire: WireView;
	route: Route;
	name: string;
	manner: Manner;
}

function mannerOf({ isInUse, value }: WireView): Manner {
	if (!isInUse) return "idle";
	return value === null ? "starved" : "lit";
}

/** Each of the three buses has a colour of its own. */
function colourOf({ from, to }: WireView): string {
	if (from === "ABus" || to === "ABus") return "a-bus";
	if (from === "BBus" || to === "BBus") return "b-bus";
	if (from === "CBus" || to === "CBus") return "c-bus";
	return "";
}

function drawnWires({ wires, bus }: CycleView): Drawn[] {
	const drawn = wires.flatMap((wire) => {
		const route = routeOf(wire, bus);
		const name = `${wire.from}>${wire.to}`;
		return route ? { wire, route, name, manner: mannerOf(wire) } : [];
	});
	return MANNERS.flatMap((it) => drawn.filter(({ manner }) => manner === it));
}

function endOf(path: string): string {
	const [x = "", y = ""] = path.split(" ").slice(1, 3);
	const last = (command: string) => path.split(` ${command} `).slice(1).at(-1);
	const first = (numbers: string | undefined) => numbers?.split(" ")[0];
	return `${first(last("H")) ?? x} ${first(last("V")) ?? y}`;
}

function Wire({ wire, route, name, manner }: Drawn): JSX.Element {
	const { path, arrow } = route;
	return (
		<g class={`wire ${manner} ${colourOf(wire)}`} data-wire={name}>
			<path class="line" d={path} />
			{arrow && (
				<path
					class="head"
					d={
						manner === "lit" ? "M 2 0 L -9 -6 V 6 Z" : "M 0 0 L -7 -3.5 V 3.5 Z"
					}
					transform={`translate(${endOf(path)}) rotate(${ANGLES[arrow]})`}
				/>
			)}
		</g>
	);
}

/** It lies on top of every wire. Under a lit one, it would pass for a crossing. */
function Joint({ wire, route, manner }: Drawn): JSX.Element | null {
	if (!route.dot) return null;
	const [x, y] = route.dot;
	return (
		<circle
			class={`joint ${manner} ${colourOf(wire)}`}
			cx={x}
			cy={y}
			r={manner === "lit" ? 4.5 : 3.5}
		/>
	);
}

export function Wires({ view }: { view: CycleView }): JSX.Element {
	const wires = drawnWires(view);
	return (
		<g>
			{wires.map((drawn) => (
				<Wire key={drawn.name} {...drawn} />
			))}
			{wires.map((drawn) => (
				<Joint key={`joint ${drawn.name}`} {...drawn} />
			))}
		</g>
	);
}

/** A value that is computed and goes nowhere is shown too, faintly: it may be a carry that is lost. */
function Value({ wire, route, name, manner }: Drawn): JSX.Element | null {
	const { value, isBit, from } = wire;
	const isRepeated =
		HOLDERS.includes(from) || from === "ABus" || from === "BBus";
	if (!route.tag || value === null || (manner === "idle" && isRepeated))
		return null;

	const [x, y] = route.tag;
	return (
		<g data-value={name}>
			<Pill
				class={`value ${manner} ${colourOf(wire)}`}
				at={{ x, y }}
				text={isBit ? String(value) : hex(value, 2)}
			/>
		</g>
	);
}

export function Values({ view }: { view: CycleView }): JSX.Element {
	return (
		<g>
			{drawnWires(view).map((drawn) => (
				<Value key={drawn.name} {...drawn} />
			))}
		</g>
	);
}
