// One run of the grader over one set of files, and what it has found.

import { signal } from "@preact/signals";
import type { AlikePairs } from "../../generated/AlikePairs";
import type { FailureGroup } from "../../generated/FailureGroup";
import type { Product } from "../../generated/Product";
import type { Rubric } from "../../generated/Rubric";
import type { StudentRow } from "../../generated/StudentRow";
import { bytesOf } from "../core/base64";
import type { Cells } from "./format";
import { type DeskLink, storeIn } from "./link";
import type { Marks } from "./marks";

export interface Output {
	bytes: Uint8Array<ArrayBuffer>;
	digest: string;
	report: string;
}

export class Grading {
	readonly rows = signal<StudentRow[]>([]);
	readonly groups = signal<FailureGroup[]>([]);
	/** They come a moment after the table. */
	readonly alike = signal<AlikePairs | undefined>(undefined);

	/** The marks that `refresh` last told the core. */
	private told: Map<string, Cells> | undefined;

	/** `link` has graded the whole class. */
	constructor(
		readonly link: DeskLink,
		readonly rubric: Rubric,
		private readonly marks: Marks,
	) {}

	/** Since the last `refresh`. */
	haveMarksChanged(): boolean {
		return this.told !== this.marks.all.value;
	}

	/** Tells the core all the marks, and takes the whole table from it. */
	async refresh(): Promise<void> {
		this.told = this.marks.all.value;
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
		const written = await this.link.ask({ ask: "write", product });
		return { ...written, bytes: bytesOf(written.bytes) };
	}

	/** A line for each student whose points are not as they were. */
	async changesFrom(earlier: Grading): Promise<string[]> {
		const { bytes } = await earlier.write({ is: "sheet", ownColumns: [] });
		const file = storeIn(this.link, "before", { name: "marks.csv", bytes });
		return this.link.ask({ ask: "changes", file });
	}
}
