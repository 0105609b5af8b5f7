// Where each part of the datapath stands. Data flows from the bank on the left, through memory
// above or the ALU below, and the C bus brings it back around the edge.
import type { Bus } from "../../../generated/Bus";
import type { Part } from "../../../generated/Part";

export const WIDTH = 828;
export const HEIGHT = 610;

export interface Point {
	x: number;
	y: number;
}

export interface Box extends Point {
	width: number;
	height: number;
}

export interface RegisterPlace extends Box {
	part: Part;
	/** As the core names the register. */
	name: string;
	clock: string;
}

export interface MuxPlace extends Box {
	part: Part;
	/** The signal that steers it. */
	name: string;
	facing: "left" | "right";
	inputs: MuxInput[];
	/** The middle of its label. */
	label: Point;
}

export interface MuxInput {
	y: number;
	chosenBy: 0 | 1;
	/** Where it leaves, if that is not the middle. */
	outputY?: number;
}

export interface Layout {
	registers: RegisterPlace[];
	muxes: MuxPlace[];
}

export const BANK: Box = { x: 2, y: 8, width: 186, height: 546 };
export const MEMORY: Box = { x: 704, y: 8, width: 122, height: 246 };
export const ALU: Box = { x: 492, y: 290, width: 120, height: 118 };
export const AND_Z: Box = { x: 367, y: 456, width: 66, height: 22 };

const REGISTER_HEIGHT = 38;

/** `y` is its middle, where its wires run. */
function register(part: Part, clock: string, y: number): RegisterPlace {
	const name = part.toUpperCase();
	const top = y - REGISTER_HEIGHT / 2;
	return {
		part,
		name,
		clock,
		x: 420,
		y: top,
		width: 128,
		height: REGISTER_HEIGHT,
	};
}

function flag(part: Part, x: number): RegisterPlace {
	const clock = `${part}Ck`;
	return {
		part,
		name: part,
		clock,
		x,
		y: 512,
		width: 70,
		height: REGISTER_HEIGHT,
	};
}

/** One with two inputs, which stand `spread` above and below its middle `y`. */
function mux(
	part: Part,
	name: string,
	at: Point & { spread: number; labelY: number },
	facing: MuxPlace["facing"],
	upper: 0 | 1 = 0,
): MuxPlace {
	const { x, y, spread, labelY } = at;
	const reach = spread + 11;
	const inputs: MuxInput[] = [
		{ y: y - spread, chosenBy: upper },
		{ y: y + spread, chosenBy: upper === 0 ? 1 : 0 },
	];
	const box = { x, y: y - reach, width: 30, height: 2 * reach };
	return {
		part,
		name,
		facing,
		inputs,
		label: { x: x + 15, y: labelY },
		...box,
	};
}

const ON_BOTH: Layout = {
	registers: [
		register("Mara", "MARCk", 28),
		register("Marb", "MARCk", 72),
		flag("N", 295),
		flag("Z", 375),
		flag("V", 459),
		flag("C", 539),
		flag("S", 619),
	],
	muxes: [
		mux("AMux", "AMux", { x: 418, y: 314, spread: 22, labelY: 268 }, "right"),
		mux("CsMux", "CSMux", { x: 656, y: 386, spread: 12, labelY: 350 }, "left"),
		mux(
			"CMux",
			"CMux",
			{ x: 760, y: 334, spread: 20, labelY: 379 },
			"right",
			1,
		),
	],
};

const MAR_MUX: MuxPlace = {
	part: "MarMux",
	name: "MARMux",
	facing: "right",
	x: 342,
	y: 6,
	width: 30,
	height: 88,
	inputs: [
		{ y: 20, chosenBy: 1, outputY: 28 },
		{ y: 38, chosenBy: 1, outputY: 72 },
		{ y: 62, chosenBy: 0, outputY: 72 },
		{ y: 80, chosenBy: 0, outputY: 28 },
	],
	label: { x: 362, y: 107 },
};

const dataMux = (part: Part, name: string, y: number): MuxPlace =>
	mux(part, name, { x: 594, y, spread: 12, labelY: y + 35 }, "left");

export const LAYOUTS: Record<Bus, Layout> = {
	oneByte: {
		registers: [...ON_BOTH.registers, register("Mdr", "MDRCk", 180)],
		muxes: [...ON_BOTH.muxes, dataMux("MdrMux", "MDRMux", 180)],
	},
	twoByte: {
		registers: [
			...ON_BOTH.registers,
			register("Mdre", "MDRECk", 138),
			register("Mdro", "MDROCk", 226),
		],
		muxes: [
			...ON_BOTH.muxes,
			MAR_MUX,
			dataMux("MdreMux", "MDREMux", 138),
			dataMux("MdroMux", "MDROMux", 226),
			mux(
				"EoMux",
				"EOMux",
				{ x: 342, y: 292, spread: 12, labelY: 256 },
				"right",
			),
		],
	},
};
