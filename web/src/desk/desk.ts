// All that the desk knows: the class that is open, and what the teacher is being asked.
import { batch, signal } from "@preact/signals";
import { Notices } from "../state/notices";
import { Classroom, type DeskPlatform } from "./classroom";
import { newId, Shelf, settingsKey } from "./shelf";
import { View } from "./view";

export interface Choice {
	label: string;
	run(): unknown;
}

/** It can always be left unanswered. */
export interface DeskQuestion {
	text: string;
	choices: Choice[];
}

export class Desk {
	readonly notices = new Notices();
	readonly shelf: Shelf;
	readonly classroom;
	readonly view;
	readonly questions = signal<DeskQuestion[]>([]);

	/** `onOpen` hears the id of each class that is opened. */
	constructor(
		readonly platform: DeskPlatform,
		private readonly onOpen: (id: string) => void,
	) {
		this.shelf = new Shelf(platform.storage);
		this.classroom = signal(new Classroom(this, newId()));
		this.view = signal(new View(this.classroom.value));
	}

	/** With no id, a new class. Throws rather than leave marks that are nowhere else. */
	async open(id?: string): Promise<void> {
		if (this.classroom.value.marks.hasUnsaved())
			throw new Error(
				"some marks are only in this tab. Download the sheet, then forget this class",
			);

		const classroom = this.replace(id ?? newId());
		if (id !== undefined) await classroom.load();
	}

	ask(question: DeskQuestion): void {
		this.questions.value = [...this.questions.value, question];
	}

	async answer(question: DeskQuestion, choice?: Choice): Promise<void> {
		this.questions.value = this.questions.value.filter((it) => it !== question);
		if (choice) await this.attempt(choice.run);
	}

	/** Shows what goes wrong, in place of what went wrong before. */
	async attempt(work: () => unknown): Promise<void> {
		this.notices.dismiss("failure");
		try {
			await work();
		} catch (error) {
			this.notices.report(error);
		}
	}

	askToForget(): void {
		const { id, marks } = this.classroom.value;
		const forget = async () => {
			this.replace(newId());
			await this.shelf.forget(id);
			this.notices.tell("The class is forgotten.");
		};
		this.ask({
			text: `This removes the class's files from this browser, and what you typed for ${marks.countMarked()} of its students. Only a downloaded sheet can bring the marks back.`,
			choices: [{ label: "Forget it", run: forget }],
		});
	}

	onChangeElsewhere({ key, newValue }: StorageEvent): void {
		const classroom = this.classroom.value;
		if (key === settingsKey(classroom.id) && newValue === null) {
			this.replace(newId());
			this.notices.tell("The class was forgotten in another tab.");
			return;
		}
		classroom.onChangeElsewhere(key).catch(this.notices.report);
	}

	private replace(id: string): Classroom {
		this.classroom.value.close();
		const classroom = new Classroom(this, id);
		batch(() => {
			this.classroom.value = classroom;
			this.view.value = new View(classroom);
			this.questions.value = [];
		});
		this.onOpen(id);
		return classroom;
	}
}
