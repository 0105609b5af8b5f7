// What the teacher has typed for one class. Each key is saved as it is typed, into the one cell
// that it changes, so two tabs meet only where both type in the same cell.
import { signal } from "@preact/signals";
import type { Typed } from "../../generated/Typed";
import { reasonOf } from "../state/wording";
import { type Cells, unwrap, wrap } from "./format";
import { keysFrom, marksPrefix } from "./shelf";

const MANUAL = "mark:";
const OWN = "own:";

export const manualCell = (name: string): string => MANUAL + name;
export const isManualCell = (cell: string): boolean => cell.startsWith(MANUAL);
export const ownCell = (title: string): string => OWN + title;
export const titleOf = (cell: string): string =>
	cell.slice(cell.indexOf(":") + 1).trim();

/** A number may be written with a decimal comma. */
export function isSame(one: string, other: string): boolean {
	const numberIn = (text: string) => Number(text.replace(",", "."));
	return one.trim() === other.trim() || numberIn(one) === numberIn(other);
}

/** The cells that hold a decision. The digest only says which program they are about. */
export const decisionsIn = (cells: Cells): string[] =>
	Object.keys(cells).filter((cell) => cell !== "digest" && cells[cell]?.trim());

const JUDGEMENTS = ["override", "adjust", "comment"];

/** Whether anything was typed that is about the program as it then was. */
export const hasJudgement = (cells: Cells): boolean =>
	decisionsIn(cells).some(
		(cell) => isManualCell(cell) || JUDGEMENTS.includes(cell),
	);

export class Marks {
	/** By the student's id. It also has students and columns that the class has no more. */
	readonly all = signal(new Map<string, Cells>());
	/** Why some are not in storage, or cannot be read from it. */
	readonly trouble = signal<string | undefined>(undefined);

	/** The changes that storage has not taken. */
	private readonly unsaved = new Map<string, Cells>();
	private readonly prefix: string;

	constructor(
		private readonly storage: () => Storage,
		classId: string,
		private readonly onChange: (students: string[]) => void,
	) {
		this.prefix = marksPrefix(classId);
		const keys = keysFrom(storage, this.prefix);
		this.load(keys.map((key) => key.slice(this.prefix.length)));
	}

	of(student: string): Cells {
		return this.all.value.get(student) ?? {};
	}

	typed(students: string[] = [...this.all.value.keys()]): Typed[] {
		return students.map((student) => ({
			student,
			cells: this.of(student) as Typed["cells"],
		}));
	}

	countMarked(): number {
		const all = [...this.all.value.values()];
		return all.filter((cells) => decisionsIn(cells).length > 0).length;
	}

	hasUnsaved(): boolean {
		return this.unsaved.size > 0;
	}

	/** Sets the cells that are given, and leaves the others. */
	change(changes: Typed[]): void {
		const all = new Map(this.all.value);
		for (const { student, cells } of changes) {
			all.set(student, { ...all.get(student), ...cells });
			this.unsaved.set(student, { ...this.unsaved.get(student), ...cells });
		}

		this.all.value = all;
		this.save();
		this.onChange(changes.map((it) => it.student));
	}

	save(): void {
		let trouble: string | undefined;
		for (const [student, changes] of this.unsaved) {
			try {
				const cells = { ...this.stored(student), ...changes };
				this.storage().setItem(
					this.prefix + student,
					JSON.stringify(wrap("marks", cells)),
				);
				this.unsaved.delete(student);
			} catch (error) {
				const why =
					error instanceof DOMException
						? "This browser's storage is full or forbidden"
						: reasonOf(error);
				trouble = `${why}, so your latest marks are only in this tab. Download the sheet before you close it.`;
			}
		}
		this.trouble.value = trouble;
	}

	/** Another tab has changed this key. With no key, it has cleared them all. */
	onChangeElsewhere(key: string | null): void {
		if (key === null) {
			this.change(this.typed());
		} else if (key.startsWith(this.prefix)) {
			const student = key.slice(this.prefix.length);
			this.load([student]);
			this.onChange([student]);
		}
	}

	private load(students: string[]): void {
		const all = new Map(this.all.peek());
		for (const student of students) {
			try {
				all.set(student, {
					...this.stored(student),
					...this.unsaved.get(student),
				});
			} catch (error) {
				this.trouble.value = `The marks of ${student} cannot be shown, and are left as they are. ${reasonOf(error)}.`;
			}
		}
		this.all.value = all;
	}

	/** Throws if they cannot be read, so that they are never written over. */
	private stored(student: string): Cells {
		const json = this.storage().getItem(this.prefix + student);
		return json === null ? {} : unwrap("marks", json);
	}
}
