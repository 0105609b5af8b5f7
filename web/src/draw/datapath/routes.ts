// The way that each wire takes between the parts in `layout.ts`. Wires that cross are joined
// only where there is a dot.
import type { Bus } from "../../../generated/Bus";
import type { Part } from "../../../generated/Part";
import type { WireView } from "../../../generated/WireView";

export interface Route {
	/** An SVG path of level and upright lines. */
	path: string;
	/** Where its value is written. One that only carries on another's has none. */
	tag?: [x: number, y: number];
	/** Where it branches from another. */
	dot?: [x: number, y: number];
	/** The way that it points into a part. One that ends in a bus has no arrow. */
	arrow?: "up" | "down" | "left" | "right";
}

type Routes = Partial<Record<`${Part}>${Part}`, Route>>;

/** The ALU's flags share their way as far as each one's turn. */
function flagRoute(x: number, endY = 512): Route {
	const path = `M 574 408 V 424 H ${x} V ${endY}`;
	return { path, arrow: "down", tag: [x, endY === 512 ? 491 : 438] };
}

const toCMux = (x: number): Route => ({
	path: `M ${x} 550 V 574 H 740 V 354 H 760`,
	arrow: "right",
	dot: [x, 574],
});

const ON_BOTH: Routes = {
	"Bank>ABus": { path: "M 188 336 H 250", tag: [218, 336] },
	"Bank>BBus": { path: "M 188 386 H 270", tag: [218, 386] },
	"ABus>AMux": { path: "M 250 336 H 418", arrow: "right" },
	"AMux>Alu": { path: "M 448 314 H 492", arrow: "right", tag: [466, 314] },
	"BBus>Alu": { path: "M 270 386 H 492", arrow: "right" },
	"C>CsMux": { path: "M 594 550 V 562 H 724 V 374 H 686", arrow: "left" },
	"S>CsMux": { path: "M 689 531 H 708 V 398 H 686", arrow: "left" },
	"CsMux>Alu": { path: "M 656 386 H 612", arrow: "left", tag: [638, 386] },

	"Alu>N": flagRoute(330),
	"Alu>AndZ": { ...flagRoute(400, 456), dot: [400, 424] },
	"Alu>V": { ...flagRoute(494), dot: [494, 424] },
	"Alu>C": { ...flagRoute(574), dot: [574, 424] },
	"Alu>S": flagRoute(654),
	"AndZ>Z": { path: "M 400 478 V 512", arrow: "down", tag: [400, 491] },
	"Z>AndZ": {
		path: "M 445 531 H 452 V 467 H 433",
		arrow: "left",
		tag: [452, 491],
	},

	"N>CMux": { ...toCMux(330), dot: undefined },
	"Z>CMux": toCMux(400),
	"V>CMux": toCMux(494),
	"C>CMux": toCMux(574),
	"Alu>CMux": { path: "M 612 314 H 760", arrow: "right", tag: [686, 314] },
	"CMux>CBus": { path: "M 790 334 H 816" },
	"CBus>Bank": {
		path: "M 816 334 V 598 H 160 V 554",
		arrow: "up",
		tag: [218, 598],
	},

	"Mara>Memory": { path: "M 548 28 H 704", arrow: "right", tag: [626, 28] },
	"Marb>Memory": { path: "M 548 72 H 704", arrow: "right", tag: [626, 72] },
};

/** The four wires around a data register whose middle is at `y`. */
function lane(register: Part, mux: Part, y: number): Routes {
	return {
		[`Memory>${mux}`]: {
			path: `M 704 ${y - 12} H 624`,
			arrow: "left",
			tag: [685, y - 12],
		},
		[`CBus>${mux}`]: {
			path: `M 816 334 V 280 H 660 V ${y + 12} H 624`,
			arrow: "left",
			dot: [816, 334],
		},
		[`${mux}>${register}`]: {
			path: `M 594 ${y} H 548`,
			arrow: "left",
			tag: [575, y],
		},
		[`${register}>Memory`]: {
			path: `M 526 ${y - 19} V ${y - 34} H 704`,
			arrow: "right",
			tag: [560, y - 34],
		},
	};
}

const ON_ONE_BYTE_BUS: Routes = {
	...ON_BOTH,
	...lane("Mdr", "MdrMux", 180),
	"ABus>Mara": {
		path: "M 250 336 V 28 H 420",
		arrow: "right",
		dot: [250, 336],
		tag: [380, 28],
	},
	"BBus>Marb": {
		path: "M 270 386 V 72 H 420",
		arrow: "right",
		dot: [270, 386],
		tag: [380, 72],
	},
	"Mdr>AMux": {
		path: "M 420 180 H 380 V 292 H 418",
		arrow: "right",
		tag: [380, 236],
	},
};

const ON_TWO_BYTE_BUS: Routes = {
	...ON_BOTH,
	...lane("Mdre", "MdreMux", 138),
	...lane("Mdro", "MdroMux", 226),
	"CBus>MdreMux": {
		path: "M 816 334 V 280 H 660 V 150 H 624",
		arrow: "left",
		dot: [660, 238],
	},
	"ABus>MarMux": {
		path: "M 250 336 V 20 H 342",
		arrow: "right",
		dot: [250, 336],
	},
	"BBus>MarMux": {
		path: "M 270 386 V 38 H 342",
		arrow: "right",
		dot: [270, 386],
	},
	"MarMux>Mara": { path: "M 372 28 H 420", arrow: "right", tag: [392, 28] },
	"MarMux>Marb": { path: "M 372 72 H 420", arrow: "right", tag: [392, 72] },
	"Mdre>MarMux": {
		path: "M 420 138 H 314 V 80 H 342",
		arrow: "right",
		dot: [314, 138],
		tag: [392, 138],
	},
	"Mdro>MarMux": {
		path: "M 420 226 H 294 V 62 H 342",
		arrow: "right",
		dot: [294, 226],
		tag: [392, 226],
	},
	"Mdre>EoMux": {
		path: "M 420 138 H 314 V 280 H 342",
		arrow: "right",
		dot: [314, 138],
		tag: [392, 138],
	},
	"Mdro>EoMux": {
		path: "M 420 226 H 294 V 304 H 342",
		arrow: "right",
		dot: [294, 226],
		tag: [392, 226],
	},
	"EoMux>AMux": { path: "M 372 292 H 418", arrow: "right", tag: [391, 292] },
};

export function routeOf({ from, to }: WireView, bus: Bus): Route | undefined {
	const routes = bus === "oneByte" ? ON_ONE_BYTE_BUS : ON_TWO_BYTE_BUS;
	return routes[`${from}>${to}`];
}
