// Brings a new core to where it holds the results of a whole class.
import type { Rubric } from "../../generated/Rubric";
import type { Typed } from "../../generated/Typed";
import { Examining, type Helpers, type Progress } from "./examining";
import type { ClassFiles, ClassSettings } from "./format";
import { type DeskLink, storeIn } from "./link";
import type { Marks } from "./marks";
import type { Results } from "./results";

/** All that decides how a class is graded, but for the marks. */
export interface Setup {
	files: ClassFiles;
	settings: ClassSettings;
}

const MOST_WORKERS = 8;
/** Each helper holds the zips, and together they may hold this much. */
const HELPERS_BYTES = 256 << 20;

/** Throws the core's refusal. */
export function open(
	link: DeskLink,
	{ files, settings }: Setup,
): Promise<Rubric> {
	for (const { name, bytes } of files.loose) link.store(name, bytes);
	const inputs = {
		specification: files.specification,
		zips: files.zips.map((zip, at) => storeIn(link, `class ${at}`, zip)),
		earlier: files.earlier.map((zip, at) =>
			storeIn(link, `earlier ${at}`, zip),
		),
		pattern: settings.pattern,
		outOf: settings.outOf,
	};
	return link.ask({ ask: "open", inputs });
}

/** It comes before any grading, since a mark may say which file to grade. */
function tellMarks(link: DeskLink, typed: Typed[]): Promise<unknown> {
	return link.ask({ ask: "mark", typed });
}

/** The core tells how many are left, so examining nobody gives the size of the class. */
function countStudents(link: DeskLink): Promise<number> {
	return link.ask({ ask: "examine", count: 0 });
}

function helpersOf(
	link: DeskLink,
	{ files, settings }: Setup,
	typed: Typed[],
): Helpers {
	const bytes = files.zips.reduce((sum, zip) => sum + zip.bytes.length, 0);
	const workers = Math.min(navigator.hardwareConcurrency || 1, MOST_WORKERS);
	const setup = { files: { ...files, earlier: [] }, settings };
	return {
		most: Math.min(workers - 1, Math.floor(HELPERS_BYTES / bytes)),
		start: () => {
			const helper = link.another();
			const ready = Promise.all([
				open(helper, setup),
				tellMarks(helper, typed),
			]);
			return { link: helper, ready };
		},
	};
}

/** Runs the tests of the class that `link` has open. */
export async function examine(
	link: DeskLink,
	setup: Setup,
	typed: Typed[],
	onProgress: (progress: Progress) => void,
): Promise<Results> {
	const [, total] = await Promise.all([
		tellMarks(link, typed),
		countStudents(link),
	]);
	const examining = new Examining(link, total, onProgress);
	const batches = await examining.run(helpersOf(link, setup, typed));
	return { typed, batches };
}

/** Takes the results of an earlier grading of the same setup, in place of running the tests. */
export async function resume(
	link: DeskLink,
	{ typed, batches }: Results,
	marks: Marks,
): Promise<void> {
	await tellMarks(link, typed);
	// The students of a batch that cannot be read are graded again.
	for (const help of batches)
		link.ask({ ask: "takeHelp", help }).catch(() => {});
	const total = await countStudents(link);
	// This grades only those whom no batch has covered.
	await link.ask({ ask: "examine", count: total });

	// Marks may have been deleted since. Whoever has another file to grade is graded again.
	await tellMarks(link, marks.typed(typed.map(({ student }) => student)));
}
