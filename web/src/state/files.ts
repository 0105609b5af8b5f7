// The user's files. Every change is saved as it is made, and other tabs' changes are followed.
import { batch, computed, effect, signal } from "@preact/signals";
import {
	type FileId,
	haveSameContents,
	newFile,
	type SavedFile,
	type WorkFile,
	write,
} from "./format";
import { freeName, UNTITLED } from "./names";
import type { Notices } from "./notices";
import type { Platform } from "./platform";
import type { Preferences } from "./preferences";
import { type Entry, FileStorage, nameOfKey } from "./storage";
import { reasonOf } from "./wording";

/** `crypto.randomUUID` is missing where the page is served over plain http. */
function newId(): FileId {
	const words = crypto.getRandomValues(new Uint32Array(3));
	return Array.from(words, (word) => word.toString(16)).join("-") as FileId;
}

const isBlank = (file: SavedFile): boolean =>
	haveSameContents(file, newFile("", ""));

export class Files {
	/** Never empty. */
	readonly all = signal<WorkFile[]>([]);
	/** The file in the editor. */
	readonly shown = computed(
		() => this.withId(this.shownId.value) ?? (this.all.value[0] as WorkFile),
	);
	/** Whether the user has had anything saved in this visit. */
	readonly hasSavedWork = signal(false);

	private readonly shownId = signal<FileId | undefined>(undefined);
	private readonly unsaved = new Set<FileId>();
	private readonly storage: FileStorage;

	constructor(
		private readonly platform: Platform,
		preferences: Preferences,
		private readonly notices: Notices,
	) {
		this.storage = new FileStorage(platform);
		this.loadAll(preferences.get("order")?.split("/") ?? []);
		if (this.all.value.length === 0)
			this.add(newFile(platform.firstFile.name, platform.firstFile.text));
		this.hasSavedWork.value = false;
		this.show(this.named(preferences.get("open") ?? "") ?? this.shown.value);

		const order = computed(() => this.all.value.map((it) => it.name).join("/"));
		const shownName = computed(() => this.shown.value.name);
		effect(() => preferences.set("order", order.value));
		effect(() => preferences.set("open", shownName.value));
	}

	withId(id: FileId | undefined): WorkFile | undefined {
		return this.all.value.find((file) => file.id === id);
	}

	named(name: string): WorkFile | undefined {
		return this.all.value.find((file) => file.name === name);
	}

	readonly isTaken = (name: string): boolean =>
		this.named(name) !== undefined || this.storage.has(name);

	hasUnsaved(): boolean {
		return this.unsaved.size > 0;
	}

	show({ id }: WorkFile): void {
		this.shownId.value = id;
	}

	/** Never replaces a file: a name that is taken gets a number. */
	add(saved: SavedFile, id = newId()): WorkFile {
		const file = { ...saved, id, name: freeName(saved.name, this.isTaken) };
		this.put(file);
		this.save(file);
		return file;
	}

	change(id: FileId, changes: Partial<SavedFile>): void {
		batch(() => {
			this.followMissedRename(id);
			const old = this.withId(id);
			if (!old) return;

			const file = { ...old, ...changes };
			this.put(file);
			this.save(file, old);
		});
	}

	/** The files that refer to it by name follow it. */
	rename({ id, name }: WorkFile, to: string): void {
		batch(() => {
			this.change(id, { name: to });
			for (const other of this.all.value) {
				if (other.settings.os === name)
					this.change(other.id, { settings: { ...other.settings, os: to } });
				if (other.belongsTo === name) this.change(other.id, { belongsTo: to });
			}
		});
	}

	remove(file: WorkFile): void {
		this.storage.forget(file.id);
		this.drop(file);
		this.offerUndo(file, `${file.name} was deleted.`);

		// There may be room now. The blank file that stands in for the last one is saved here too.
		for (const other of this.all.value) {
			if (this.unsaved.has(other.id) || !this.storage.has(other.name))
				this.save(other);
		}
		if (!this.hasUnsaved()) this.notices.dismiss("storage");
	}

	download({ name, text, lineEnd }: SavedFile): void {
		this.platform.download(name, text.replaceAll("\n", lineEnd));
	}

	exportAll(): void {
		const bundle = write({ files: this.all.value });
		this.platform.download("pep9-files.json", bundle);
	}

	/** Another tab has changed this key. With no key, it has cleared them all. */
	onChangeElsewhere(key: string | null): void {
		if (key === null) {
			for (const file of this.all.value) this.save(file);
			return;
		}

		const name = nameOfKey(key);
		if (name === undefined) return;
		batch(() => {
			const entry = this.readOrSay(name);
			const ours = this.named(name);
			const wasShown = ours === this.shown.value;
			if (ours && this.unsaved.has(ours.id)) return;

			if (ours && ours.id !== entry?.file.id) this.followAway(ours);
			if (!entry || this.unsaved.has(entry.file.id)) return;
			this.put(this.storage.adopt(entry));
			if (ours && wasShown && !this.withId(ours.id)) this.show(entry.file);
			this.dropStandIns(entry.file);
		});
	}

	private loadAll(order: string[]): void {
		const stored = this.storage.names();
		const ordered = order.filter((name) => stored.includes(name));

		for (const name of new Set([...ordered, ...stored])) {
			const entry = this.readOrSay(name);
			if (!entry) continue;

			// A rename that was cut short leaves one id under two names. Both are kept.
			if (this.withId(entry.file.id)) entry.file.id = newId();
			this.put(this.storage.adopt(entry));
		}
	}

	private readOrSay(name: string): Entry | undefined {
		try {
			return this.storage.entry(name);
		} catch (error) {
			this.notices.tell(
				`The saved file ${name} was left alone. ${reasonOf(error)}.`,
				{ topic: `load ${name}`, isError: true },
			);
			return undefined;
		}
	}

	/** In the place of the file with its id, or else at the end. */
	private put(file: WorkFile): void {
		const all = this.all.peek();
		const index = all.findIndex(({ id }) => id === file.id);
		this.all.value = index < 0 ? [...all, file] : all.with(index, file);
	}

	/** The editor always needs a file, so a blank one stands in for the last. */
	private drop({ id }: WorkFile): void {
		const rest = this.all.peek().filter((file) => file.id !== id);
		const standIn = { ...newFile(UNTITLED, ""), id: newId() };
		this.unsaved.delete(id);
		this.all.value = rest.length > 0 ? rest : [standIn];
	}

	/** A blank file that was never saved is not needed once another has come. */
	private dropStandIns(arrived: WorkFile): void {
		const isStandIn = (file: WorkFile) =>
			file.id !== arrived.id &&
			isBlank(file) &&
			!this.unsaved.has(file.id) &&
			!this.storage.knows(file.id);
		for (const file of this.all.value.filter(isStandIn)) this.drop(file);
	}

	private offerUndo(file: WorkFile, text: string): void {
		this.notices.tell(text, {
			topic: `deleted ${file.id}`,
			action: { label: "Undo", run: () => this.restore(file) },
		});
	}

	private restore(file: WorkFile): void {
		batch(() => {
			// Another tab may have brought it back already.
			const present = this.withId(file.id);
			if (present && haveSameContents(present, file)) return this.show(present);

			const squatter = this.named(file.name);
			if (squatter && isBlank(squatter)) {
				this.storage.forget(squatter.id);
				this.all.value = this.all.value.filter((it) => it !== squatter);
			}
			this.show(this.add(file, present ? newId() : file.id));
		});
	}

	/** Storage no longer has `file` under its name: another tab has renamed or deleted it. */
	private followAway(file: WorkFile): void {
		const moved = this.storage.find(file.id);
		if (moved) {
			this.put(this.storage.adopt(moved));
			return;
		}

		if (file === this.shown.value && !isBlank(file))
			this.offerUndo(file, `${file.name} was deleted in another tab.`);
		this.storage.forget(file.id);
		this.drop(file);
	}

	/** A tab that the browser has put to sleep hears nothing from the others. */
	private followMissedRename(id: FileId): void {
		const ours = this.withId(id);
		if (!ours || this.storage.unchangedName(id) !== undefined) return;

		const name = this.storage.find(id)?.file.name;
		if (name !== undefined && !this.named(name)) this.put({ ...ours, name });
	}

	/** `before` is the file as it was until this change. */
	private save(file: WorkFile, before = file): void {
		try {
			this.keepOtherVersion(file, before);
			this.storage.save(file);
		} catch (error) {
			this.unsaved.add(file.id);
			this.sayUnsaved(file, error);
			return;
		}

		this.hasSavedWork.value = true;
		this.unsaved.delete(file.id);
		if (!this.hasUnsaved()) this.notices.dismiss("storage");
	}

	/** Saving must not overwrite what this tab has never seen. */
	private keepOtherVersion(file: WorkFile, before: WorkFile): void {
		if (this.storage.unchangedName(file.id) === file.name) return;
		const theirs = this.storage.entry(file.name)?.file;
		if (!theirs || isBlank(theirs)) return;
		if ([file, before].some((ours) => haveSameContents(theirs, ours))) return;

		const copy = this.add(theirs);
		this.notices.tell(
			`${theirs.name} was also changed in another tab. That version is kept as ${copy.name}.`,
			{ isError: true },
		);
	}

	private sayUnsaved(file: WorkFile, error: unknown): void {
		let cause = `the saved ${file.name} cannot be read, and is left alone`;
		if (error instanceof DOMException) {
			const state = error.name === "QuotaExceededError" ? "full" : "forbidden";
			cause = `this browser's storage is ${state}`;
		}

		const run = () => {
			if (this.unsaved.size > 1) this.exportAll();
			else this.download(this.withId([...this.unsaved][0]) ?? file);
		};
		this.notices.tell(`Your work is not being saved: ${cause}.`, {
			topic: "storage",
			isError: true,
			action: { label: "Download", run },
		});
	}
}
