// What is on show: the table's order and filter, and the student or the pair that is being read.
import { computed, signal } from "@preact/signals";
import type { DebugLaunch } from "../../generated/DebugLaunch";
import type { MicroCase } from "../../generated/MicroCase";
import type { StudentRow } from "../../generated/StudentRow";
import type { Classroom } from "./classroom";
import { Downloads } from "./downloads";
import { manualCell } from "./marks";
import { aliasesOf } from "./names";

export interface Debugging {
	title: string;
	launch: DebugLaunch;
	/** None leaves the input to the teacher. */
	input: string | null;
	/** For microcode. None starts from the file's own tests. */
	test: MicroCase | null;
}

export type Screen =
	| { is: "class" }
	| { is: "student"; id: string; debugging?: Debugging }
	| { is: "pair"; place: number };

export interface Column {
	key: string;
	title: string;
	value(row: StudentRow): string | number;
}

/** Some of the students, such as those of one bar of the histogram. */
export interface Selection {
	title: string;
	has(row: StudentRow): boolean;
}

export const lacksMark = ({ score, faults }: StudentRow): boolean =>
	score === null || faults.length > 0;

/** What is missing sorts first. */
const MISSING = -1;

export class View {
	readonly screen = signal<Screen>({ is: "class" });
	readonly search = signal("");
	readonly selection = signal<Selection | undefined>(undefined);
	readonly order = signal({ key: "student", isRising: true });
	readonly downloads: Downloads;
	/** The student who was read last. */
	lastRead: string | undefined;
	/** The place of the pair that was read last, unless a student has been read since. */
	lastPair: number | undefined;
	/** The table as it was when a student was chosen, so that a new mark moves nobody. */
	private route: string[] = [];

	readonly rows = computed(
		() => this.classroom.grading.value?.rows.value ?? [],
	);
	private readonly aliases = computed(() =>
		aliasesOf(this.rows.value.length, this.classroom.id),
	);
	readonly hidesNames = computed(
		() => this.classroom.settings.value.hidesNames,
	);
	readonly columns = computed(() => this.listColumns());
	readonly shownRows = computed(() =>
		this.sorted(this.rows.value.filter((row) => this.isShown(row))),
	);

	constructor(private readonly classroom: Classroom) {
		this.downloads = new Downloads(classroom);

		// It goes by the tests and the scores of one grading.
		classroom.grading.subscribe(() => {
			this.selection.value = undefined;
		});
	}

	nameOf({ place, id, name }: StudentRow): string {
		if (this.hidesNames.value) return `Student ${this.aliases.value[place]}`;
		return name === "" || id.endsWith(name) ? id : `${name} (${id})`;
	}

	sortBy(key: string): void {
		const old = this.order.value;
		this.order.value = { key, isRising: key !== old.key || !old.isRising };
	}

	showClass(): void {
		this.screen.value = { is: "class" };
	}

	showStudent(id: string): void {
		if (this.screen.value.is !== "student")
			this.route = this.shownRows.value.map((row) => row.id);
		this.lastRead = id;
		this.lastPair = undefined;
		this.screen.value = { is: "student", id };
	}

	showPair(place: number): void {
		this.lastPair = place;
		this.screen.value = { is: "pair", place };
	}

	/** To the next or the previous in the table, and round again. */
	step(by: 1 | -1): void {
		const id = this.route.at(
			(this.route.indexOf(this.lastRead ?? "") + by) % this.route.length,
		);
		if (id !== undefined) this.showStudent(id);
	}

	/** Where nobody else lacks a mark, it goes back to the table. */
	showNextUnmarked(): void {
		const screen = this.screen.value;
		let ids = this.shownRows.value.map(({ id }) => id);
		if (screen.is === "student") {
			const at = this.route.indexOf(screen.id);
			ids = [
				...this.route.slice(at + 1),
				...this.route.slice(0, Math.max(at, 0)),
			];
		}

		const lacking = new Set(
			this.rows.value.filter(lacksMark).map(({ id }) => id),
		);
		const next = ids.find((id) => lacking.has(id));
		if (next === undefined) this.showClass();
		else this.showStudent(next);
	}

	private isShown(row: StudentRow): boolean {
		if (this.selection.value?.has(row) === false) return false;
		const words = `${this.nameOf(row)} ${row.isLate ? "late" : ""} ${row.note}`;
		return words.toLowerCase().includes(this.search.value.trim().toLowerCase());
	}

	private listColumns(): Column[] {
		const { grading, marks } = this.classroom;
		const manuals = (grading.value?.rubric.manuals ?? []).map(
			({ name }): Column => {
				const key = manualCell(name);
				const value = ({ id }: StudentRow) =>
					Number.parseFloat(
						marks.of(id)[key]?.replace(",", ".") || `${MISSING}`,
					);
				return { key, title: name, value };
			},
		);

		return [
			{ key: "student", title: "Student", value: (row) => this.nameOf(row) },
			{ key: "tests", title: "Tests", value: (row) => row.tested ?? MISSING },
			...manuals,
			{ key: "score", title: "Score", value: (row) => row.score ?? MISSING },
			{ key: "note", title: "Note", value: (row) => row.note },
		];
	}

	private sorted(rows: StudentRow[]): StudentRow[] {
		const { key, isRising } = this.order.value;
		const column = this.columns.value.find((it) => it.key === key);
		if (!column) return rows;

		const { compare } = new Intl.Collator(undefined, { numeric: true });
		const rising = (a: StudentRow, b: StudentRow): number => {
			const [first, second] = [column.value(a), column.value(b)];
			if (typeof first === "number" && typeof second === "number")
				return first - second;
			return compare(String(first), String(second));
		};
		return rows.sort(isRising ? rising : (a, b) => rising(b, a));
	}
}
