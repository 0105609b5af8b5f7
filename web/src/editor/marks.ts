// What is drawn on and beside the text: colours, breakpoints, the present line and the listing's columns.
import {
	type Extension,
	RangeSet,
	StateEffect,
	StateField,
	type Text,
} from "@codemirror/state";
import {
	Decoration,
	EditorView,
	GutterMarker,
	gutter,
	lineNumbers,
	WidgetType,
} from "@codemirror/view";
import type { LineCount } from "../../generated/LineCount";
import type { Margin } from "../../generated/Margin";
import { grouped, hex } from "../draw/numbers";
import type { Breakpoint } from "../state/breakpoints";

/** The language server's legend. */
const TOKENS =
	"function variable enumMember keyword macro number string operator comment type".split(
		" ",
	);
const TOKEN_MARKS = TOKENS.map((name) =>
	Decoration.mark({ class: `token-${name}` }),
);

class Label extends GutterMarker {
	constructor(
		readonly text: string,
		override readonly elementClass: string,
		readonly title = "",
	) {
		super();
	}
	override eq(other: Label): boolean {
		return (
			this.text === other.text &&
			this.title === other.title &&
			this.elementClass === other.elementClass
		);
	}
	override toDOM(): Node {
		return Object.assign(document.createElement("span"), {
			textContent: this.text,
			title: this.title,
		});
	}
}

/** Words after the end of a line, which are no part of the text. */
class Aside extends WidgetType {
	constructor(readonly text: string) {
		super();
	}

	override eq(other: Aside): boolean {
		return this.text === other.text;
	}

	override toDOM(): HTMLElement {
		return Object.assign(document.createElement("span"), {
			className: "aside",
			textContent: this.text,
		});
	}
}

/** A set of marks that follows edits until it is replaced. */
function layer<T extends Decoration | GutterMarker>() {
	const set = StateEffect.define<RangeSet<T>>();
	const field = StateField.define<RangeSet<T>>({
		create: () => RangeSet.empty,
		update: (marks, { effects, changes }) =>
			effects.find((it) => it.is(set))?.value ?? marks.map(changes),
	});
	return { set, field };
}

const colours = layer<Decoration>();
const present = layer<Decoration>();
const asides = layer<Decoration>();
const arrow = layer<GutterMarker>();
const points = layer<GutterMarker>();
const listing = layer<GutterMarker>();
const counts = layer<GutterMarker>();

const startOf = (doc: Text, line: number): number =>
	doc.line(Math.min(line, doc.lines)).from;

/** Each token is five numbers, and its place is counted from the token before it. */
export function showTokens(doc: Text, data: number[]): StateEffect<unknown> {
	const marks = [];
	let line = 1;
	let column = 0;

	for (let at = 0; at < data.length; at += 5) {
		const [down = 0, right = 0, length = 0, kind = 0] = data.slice(at, at + 4);
		line += down;
		column = down === 0 ? column + right : right;

		const from = startOf(doc, line) + column;
		const mark = TOKEN_MARKS[kind];
		if (mark && length > 0 && from + length <= doc.length)
			marks.push(mark.range(from, from + length));
	}
	return colours.set.of(Decoration.set(marks, true));
}

export function showPresent(
	doc: Text,
	line: number | undefined,
	manner: string,
): StateEffect<unknown>[] {
	const starts = line === undefined ? [] : [startOf(doc, line)];
	return [
		present.set.of(
			Decoration.set(
				starts.map((at) =>
					Decoration.line({ class: `present ${manner}` }).range(at),
				),
			),
		),
		arrow.set.of(
			RangeSet.of(starts.map((at) => new Label("▶", "arrow").range(at))),
		),
	];
}

/** Beside each instruction that the run has overwritten, the one that memory holds. */
export function showRewritten(
	doc: Text,
	lines: { line: number; text: string }[],
): StateEffect<unknown> {
	const marks = lines.map(({ line, text }) => {
		const widget = new Aside(`in memory: ${text}`);
		const { from, text: whole } = doc.lineAt(startOf(doc, line));
		// Before the comment, which may run out of sight.
		const code = whole.replace(/\s*;[^'"]*$/, "");
		return Decoration.widget({ widget, side: 1 }).range(from + code.length);
	});
	return asides.set.of(Decoration.set(marks, true));
}

export function showBreakpoints(
	doc: Text,
	given: Breakpoint[],
): StateEffect<unknown> {
	const label = ({ condition }: Breakpoint) =>
		new Label(condition ? "◆" : "●", "point", condition);
	const marks = given.map((point) =>
		label(point).range(startOf(doc, point.line)),
	);
	return points.set.of(RangeSet.of(marks, true));
}

export function showListing(doc: Text, rows: Margin[]): StateEffect<unknown> {
	const label = ({ address, code, depth }: Margin) =>
		new Label(
			`${hex(address)} ${code.padEnd(6)} ${String(depth ?? "").padStart(2)}`,
			"",
			"Address, bytes, stack depth",
		);
	const marks = rows.map((row) => label(row).range(startOf(doc, row.line)));
	return listing.set.of(RangeSet.of(marks, true));
}

export function showCounts(doc: Text, rows: LineCount[]): StateEffect<unknown> {
	const label = ({ count }: LineCount) =>
		count === 0
			? new Label("never", "never", "This line has not run")
			: new Label(`${grouped(count)}×`, "", "How often this line has run");
	const marks = rows.map((row) => label(row).range(startOf(doc, row.line)));
	return counts.set.of(RangeSet.of(marks, true));
}

export function marks(
	onGutter: (line: number, wantsCondition: boolean) => void,
): Extension {
	const handler =
		(wantsCondition: boolean) =>
		(view: EditorView, block: { from: number }) => {
			onGutter(view.state.doc.lineAt(block.from).number, wantsCondition);
			return true;
		};
	const domEventHandlers = {
		click: handler(false),
		contextmenu: handler(true),
	};
	return [
		[colours, present, asides, arrow, points, listing, counts].map(
			({ field }) => field,
		),
		[colours, present, asides].map(({ field }) =>
			EditorView.decorations.from(field),
		),
		gutter({
			class: "points",
			markers: ({ state }) => [
				state.field(points.field),
				state.field(arrow.field),
			],
			renderEmptyElements: true,
			domEventHandlers,
		}),
		lineNumbers({ domEventHandlers }),
		gutter({
			class: "listing",
			markers: ({ state }) => state.field(listing.field),
		}),
		gutter({
			class: "counts",
			markers: ({ state }) => state.field(counts.field),
		}),
	];
}
