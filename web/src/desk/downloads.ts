// The sheet, the feedback and the gradebook that were last downloaded: what each had to say, and
// whether it would now be written differently.
import { computed, signal } from "@preact/signals";
import type { Product } from "../../generated/Product";
import type { Classroom } from "./classroom";
import type { DownloadKind } from "./format";
import type { Grading } from "./grading";
import { Refused, storeIn } from "./link";
import { inDesksWords } from "./wording";

const KINDS: DownloadKind[] = ["sheet", "feedback", "gradebook"];

export class Downloads {
	private readonly reports = signal<Partial<Record<DownloadKind, string>>>({});

	/** It names the students to see to, so it stays while they are marked. */
	readonly report = computed(() =>
		Object.values(this.reports.value).filter(Boolean).join("\n"),
	);

	constructor(private readonly classroom: Classroom) {
		classroom.grading.subscribe(() => {
			this.reports.value = {};
		});
	}

	/** Throws the core's refusal. */
	async write(
		kind: DownloadKind,
		name: string,
		acceptOtherMaximum = false,
	): Promise<Uint8Array<ArrayBuffer>> {
		const { classroom } = this;
		const grading = classroom.grading.value;
		if (!grading) throw new Error("the class has not been graded");

		const product = this.productOf(grading, kind, acceptOtherMaximum);
		const { bytes, report, digest } = await grading.write(product);
		this.reports.value = {
			...this.reports.value,
			[kind]: inDesksWords(report),
		};

		const { downloaded } = classroom.settings.value;
		classroom.set({ downloaded: { ...downloaded, [kind]: { name, digest } } });
		return bytes;
	}

	/** Gives the names of the files. Each is written again, so no kind of change is overlooked. */
	async findOutdated(grading: Grading): Promise<string[]> {
		const names = [];
		for (const kind of KINDS) {
			const last = this.classroom.settings.value.downloaded?.[kind];
			if (last && last.digest !== (await this.digestOf(grading, kind)))
				names.push(last.name);
		}
		return names;
	}

	/** A file that would now be refused has none. */
	private async digestOf(
		grading: Grading,
		kind: DownloadKind,
	): Promise<string | undefined> {
		const product = this.productOf(grading, kind, true);
		try {
			return await grading.link.ask({ ask: "digest", product });
		} catch (error) {
			if (error instanceof Refused) return undefined;
			throw error;
		}
	}

	private productOf(
		{ link }: Grading,
		kind: DownloadKind,
		acceptOtherMaximum: boolean,
	): Product {
		const { ownColumns, column, keepsExisting } = this.classroom.settings.value;
		if (kind === "sheet") return { is: kind, ownColumns };
		if (kind === "feedback") return { is: kind };

		const { gradebook } = this.classroom.files.value;
		return {
			is: kind,
			file: gradebook ? storeIn(link, "gradebook", gradebook) : "",
			column,
			keepExisting: keepsExisting,
			acceptOtherMaximum,
		};
	}
}
