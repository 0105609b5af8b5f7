// One run of the grader over one set of files, and what it has found.
import { signal } from "@preact/signals";
import type { AlikePairs } from "../../generated/AlikePairs";
import type { FailureGroup } from "../../generated/FailureGroup";
import type { Product } from "../../generated/Product";
import type { Rubric } from "../../generated/Rubric";
import type { StudentRow } from "../../generated/StudentRow";
import type { Typed } from "../../generated/Typed";
import { Examining, type Helpers, type Progress } from "./examining";
import type { ClassFiles, ClassSettings, GivenFile } from "./format";
import type { DeskLink } from "./link";
import type { Marks } from "./marks";
import type { Results } from "./results";

export interface Output {
	bytes: Uint8Array<ArrayBuffer>;
	report: string;
}

/** All that decides how a class is graded, but for the marks. */
export interface Setup {
	files: ClassFiles;
	settings: ClassSettings;
}

const MOST_WORKERS = 8;
/** Each helper holds the zips, and together they may hold this much. */
const HELPERS_BYTES = 256 << 20;

/** Gives the name by which the core knows it. The folder keeps apart files of one name. */
export function storeIn(
	link: DeskLink,
	folder: string,
	{ name, bytes }: GivenFile,
): string {
	link.store(`${folder}/${name}`, bytes);
	return `${folder}/${name}`;
}

async function open(
	link: DeskLink,
	{ files, settings }: Setup,
	typed: Typed[],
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
	const rubric = await link.ask({ ask: "open", inputs });

	// A mark may say which file to grade.
	await link.ask({ ask: "mark", typed });
	return rubric;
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
			return { link: helper, ready: open(helper, setup, typed) };
		},
	};
}

export class Grading {
	readonly rows = signal<StudentRow[]>([]);
	readonly groups = signal<FailureGroup[]>([]);
	/** They come a moment after the table. */
	readonly alike = signal<AlikePairs | undefined>(undefined);

	private constructor(
		readonly link: DeskLink,
		readonly rubric: Rubric,
		readonly results: Results,
		private readonly marks: Marks,
	) {}

	/** Throws the core's refusal. */
	static async of(
		link: DeskLink,
		setup: Setup,
		marks: Marks,
		onProgress: (progress: Progress) => void,
	): Promise<Grading> {
		const typed = marks.typed();
		const rubric = await open(link, setup, typed);

		const total = await countStudents(link);
		const examining = new Examining(link, total, onProgress);
		const batches = await examining.run(helpersOf(link, setup, typed));

		const grading = new Grading(link, rubric, { typed, batches }, marks);
		await grading.refresh();
		return grading;
	}

	/** The same, from the results of an earlier grading of this setup. */
	static async resumed(
		link: DeskLink,
		setup: Setup,
		marks: Marks,
		results: Results,
	): Promise<Grading> {
		const rubric = await open(link, setup, results.typed);
		// The students of a batch that cannot be read are graded again.
		for (const help of results.batches)
			link.ask({ ask: "takeHelp", help }).catch(() => {});
		const total = await countStudents(link);
		// This grades only those whom no batch has covered.
		await link.ask({ ask: "examine", count: total });

		// Marks may have been deleted since. Whoever has another file to grade is graded again.
		const students = results.typed.map(({ student }) => student);
		await link.ask({ ask: "mark", typed: marks.typed(students) });

		const grading = new Grading(link, rubric, results, marks);
		await grading.refresh();
		return grading;
	}

	/** Tells the core all the marks, and takes the whole table from it. */
	async refresh(): Promise<void> {
		const [, { rows, groups }] = await Promise.all([
			this.link.ask({ ask: "mark", typed: this.marks.typed() }),
			this.link.ask({ ask: "overview" }),
		]);
		this.rows.value = rows;
		this.groups.value = groups;
	}

	async findPairs(): Promise<void> {
		this.alike.value = await this.link.ask({ ask: "pairs" });
	}

	/** The marks go to the core before anything else can be asked, so no download lacks them. */
	async follow(students: string[]): Promise<void> {
		const before = this.rows.value;
		const only =
			students.length === 1
				? before.find(({ id }) => id === students[0])
				: undefined;
		if (only) {
			const [, row] = await Promise.all([
				this.link.ask({ ask: "mark", typed: this.marks.typed(students) }),
				this.link.ask({ ask: "row", student: only.place }),
			]);
			this.rows.value = this.rows.value.with(row.place, row);
			if (row.digest === only.digest) return;
		}

		// Another file may have been graded.
		await this.refresh();
		await this.findPairs();
	}

	async write(product: Product): Promise<Output> {
		const { bytes, report } = await this.link.ask({ ask: "write", product });
		return {
			bytes: Uint8Array.from(atob(bytes), (it) => it.charCodeAt(0)),
			report,
		};
	}

	/** A line for each student whose points are not as they were. */
	async changesFrom(earlier: Grading): Promise<string[]> {
		const { bytes } = await earlier.write({ is: "sheet", ownColumns: [] });
		const file = storeIn(this.link, "before", { name: "marks.csv", bytes });
		return this.link.ask({ ask: "changes", file });
	}
}
