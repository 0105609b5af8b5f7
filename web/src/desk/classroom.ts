// One class: its files, its settings, its marks, and the grading of them.
import { batch, effect, signal } from "@preact/signals";
import { Closed, type StartCore } from "../core/connection";
import { stemOf } from "../state/names";
import type { Notices } from "../state/notices";
import { reasonOf } from "../state/wording";
import { takeOwnColumnsAsMarks } from "./columns";
import type { Progress } from "./examining";
import {
	type ClassFiles,
	type ClassSettings,
	type GivenFile,
	NEW_SETTINGS,
	NO_FILES,
} from "./format";
import { Grading } from "./grading";
import { DeskLink } from "./link";
import { Marks } from "./marks";
import { examine, open, resume, type Setup } from "./opening";
import { originOf } from "./results";
import { newId, type Shelf, settingsKey } from "./shelf";

/** All that the desk needs from outside. */
export interface DeskPlatform {
	startCore: StartCore;
	/** It differs between any two builds of the core. */
	coreDigest: string;
	storage(): Storage;
	persistStorage(): Promise<boolean>;
	download(name: string, contents: string | Uint8Array<ArrayBuffer>): void;
}

interface Needs {
	platform: DeskPlatform;
	shelf: Shelf;
	notices: Notices;
}

interface Change {
	files: ClassFiles;
	settings: Partial<ClassSettings>;
}

function titleOf({ specification, zips }: ClassFiles): string {
	const names = [
		stemOf(specification),
		zips[0]?.name,
		new Date().toLocaleDateString(),
	];
	return names.filter(Boolean).join(", ");
}

const without = <T>(all: T[], one: T): T[] => all.filter((it) => it !== one);

export class Classroom {
	readonly files = signal(NO_FILES);
	readonly settings = signal(NEW_SETTINGS);
	readonly marks: Marks;
	/** It stays until a new one has been finished, so a refusal costs nothing. */
	readonly grading = signal<Grading | undefined>(undefined);
	readonly progress = signal<Progress | undefined>(undefined);
	/** Whose points the last change of files has changed. */
	readonly changes = signal<string[]>([]);
	/** Sheets of marks that came before the class could be graded. */
	readonly waitingSheets: GivenFile[] = [];
	/** Files with a specification that was refused. The next to come may be what it lacks. */
	private refused: ClassFiles | undefined;
	private lastTried: Change | undefined;
	/** The changes that are being graded, the oldest first. Each includes those before it. */
	private pending: Change[] = [];
	/** Of the gradings under way, the oldest first. A newer one ends the others unless it is refused. */
	private linksUnderWay: DeskLink[] = [];

	constructor(
		private readonly needs: Needs,
		readonly id: string,
	) {
		this.marks = new Marks(needs.platform.storage, id, (students) => {
			this.grading.value?.follow(students).catch(needs.notices.report);
		});
	}

	/** Takes the class as it is stored. */
	async load(): Promise<void> {
		const { shelf } = this.needs;
		this.settings.value = shelf.settings(this.id);
		this.files.value = await shelf.files(this.id);
		this.stopGrading();
		await this.grade({
			files: this.files.value,
			settings: this.settings.value,
		});
	}

	/** The files as they will be once the grading that is under way has ended. */
	comingFiles(): ClassFiles {
		return this.pending.at(-1)?.files ?? this.files.value;
	}

	/** The files to which more are added. */
	latestFiles(): ClassFiles {
		const { specification, loose } = this.refused ?? this.comingFiles();
		return { ...this.comingFiles(), specification, loose };
	}

	/** Grades again with other files or settings, and keeps them unless that is refused or stopped. */
	async change(
		files: ClassFiles,
		changes: Partial<ClassSettings> = {},
	): Promise<void> {
		// With no grading yet, there is nothing that they could spoil.
		if (this.grading.value === undefined) {
			const settings = { ...this.settings.value, ...changes };
			this.stopGrading();
			await Promise.all([
				this.grade({ files, settings }),
				this.keep(files, changes),
			]);
			return;
		}

		const settings = { ...this.pending.at(-1)?.settings, ...changes };
		await this.attempt({ files, settings });

		// A gradebook may have come meanwhile.
		const { gradebook } = this.files.value;
		await this.keep({ ...files, gradebook }, settings);
	}

	private async attempt(change: Change): Promise<void> {
		const settings = { ...this.settings.value, ...change.settings };
		this.pending.push(change);
		this.lastTried = change;
		this.refused = undefined;
		try {
			await this.grade({ files: change.files, settings });
		} catch (error) {
			// A later change includes this one, and may have brought what it lacked.
			if (change !== this.lastTried) throw new Closed();
			if (!(error instanceof Closed)) this.refused = change.files;
			throw error;
		} finally {
			this.pending = without(this.pending, change);
		}
	}

	/** Stores the files, without grading them. */
	async keep(
		files: ClassFiles,
		changes: Partial<ClassSettings> = {},
	): Promise<void> {
		const { shelf, notices, platform } = this.needs;
		this.files.value = files;
		this.settings.value = { ...this.settings.value, ...changes };
		try {
			await shelf.saveFiles(this.id, files);
			platform.persistStorage();
		} catch (error) {
			const advice =
				"After a reload, add them again: your marks are kept apart from them.";
			notices.tell(
				`This browser did not keep the class's files. ${reasonOf(error)}. ${advice}`,
				{
					topic: "files",
					isError: true,
				},
			);
		}
		this.set({ ...changes, title: titleOf(files), revision: newId() });
	}

	/** For settings that change no grade. */
	set(changes: Partial<ClassSettings>): void {
		this.settings.value = { ...this.settings.value, ...changes };
		try {
			this.needs.shelf.saveSettings(this.id, this.settings.value);
		} catch {
			// Storage that is full or forbidden is reported when a mark is saved.
		}
	}

	async onChangeElsewhere(key: string | null): Promise<void> {
		this.marks.onChangeElsewhere(key);
		if (key !== settingsKey(this.id)) return;

		const settings = this.needs.shelf.settings(this.id);
		if (settings.revision === this.settings.value.revision)
			this.settings.value = settings;
		else await this.load();
	}

	/** Waits until no grading is under way. */
	settled(): Promise<void> {
		return new Promise((resolve) => {
			const end = effect(() => {
				if (this.progress.value) return;
				resolve();
				queueMicrotask(() => end());
			});
		});
	}

	stopGrading(): void {
		for (const link of this.linksUnderWay.splice(0)) link.close();
	}

	close(): void {
		this.stopGrading();
		this.grading.value?.link.close();
	}

	private async grade(setup: Setup): Promise<void> {
		const { platform, notices } = this.needs;
		if (setup.files.specification === "" || setup.files.zips.length === 0)
			return;

		const link = new DeskLink(platform.startCore);
		this.linksUnderWay.push(link);
		this.progress.value ??= { done: 0, total: 0 };
		try {
			const grading = await this.resumeOrExamine(link, setup);
			await this.adopt(grading);
			grading.findPairs().catch(notices.report);
		} catch (error) {
			if (this.grading.value?.link !== link) link.close();
			throw error;
		} finally {
			this.linksUnderWay = without(this.linksUnderWay, link);
			if (this.linksUnderWay.length === 0) this.progress.value = undefined;
		}
	}

	private async resumeOrExamine(
		link: DeskLink,
		setup: Setup,
	): Promise<Grading> {
		const { platform, shelf } = this.needs;
		const origin = originOf(platform.coreDigest, setup);
		const [rubric, kept] = await Promise.all([
			open(link, setup),
			origin && shelf.results(this.id, origin),
		]);
		this.stopGradingsBefore(link);

		if (kept) {
			await resume(link, kept, this.marks);
		} else {
			const typed = this.marks.typed();
			const results = await examine(link, setup, typed, (progress) => {
				this.progress.value = progress;
			});
			if (origin) shelf.saveResults(this.id, { ...results, origin });
		}

		const grading = new Grading(link, rubric, this.marks);
		await grading.refresh();
		return grading;
	}

	private stopGradingsBefore(link: DeskLink): void {
		const place = this.linksUnderWay.indexOf(link);
		if (place < 0) throw new Closed();
		for (const older of this.linksUnderWay.splice(0, place)) older.close();
	}

	private async adopt(grading: Grading): Promise<void> {
		const old = this.grading.value;
		// Under another rubric the old sheet may not be comparable, and then nothing is listed.
		const changes = old ? await grading.changesFrom(old).catch(() => []) : [];
		if (!this.linksUnderWay.includes(grading.link)) throw new Closed();

		this.linksUnderWay = without(this.linksUnderWay, grading.link);
		batch(() => {
			this.grading.value = grading;
			this.changes.value = changes;
		});
		old?.link.close();
		takeOwnColumnsAsMarks(this.marks, grading.rubric);
		// More may have been typed meanwhile.
		if (grading.haveMarksChanged()) await grading.refresh();
	}
}
