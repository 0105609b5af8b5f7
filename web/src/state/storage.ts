// The browser's storage: a key for each file, so that two tabs meet only when they edit the same one.
import { type FileId, read, type WorkFile, write } from "./format";
import type { Platform } from "./platform";

const PREFIX = "pep9.file.";

export const nameOfKey = (key: string): string | undefined =>
	key.startsWith(PREFIX) ? key.slice(PREFIX.length) : undefined;

/** A file as storage has it. */
export interface Entry {
	file: WorkFile;
	json: string;
}

export class FileStorage {
	/** What this tab last took from storage, or put there, for each of its files. */
	private readonly seen = new Map<FileId, Entry>();

	constructor(private readonly platform: Platform) {}

	names(): string[] {
		try {
			const storage = this.platform.storage();
			const keys = Array.from(
				{ length: storage.length },
				(_, at) => storage.key(at) ?? "",
			);
			return keys.flatMap((key) => nameOfKey(key) ?? []).sort();
		} catch {
			return [];
		}
	}

	has(name: string): boolean {
		return this.json(name) !== null;
	}

	/** Throws if it cannot be read. */
	entry(name: string): Entry | undefined {
		const json = this.json(name);
		if (json === null) return undefined;

		// A file of version 1 has no id, and every tab must give it the same one.
		const { files, id = name as FileId } = read(json);
		return files[0] && { file: { ...files[0], name, id }, json };
	}

	/** Wherever another tab may have put it. */
	find(id: FileId): Entry | undefined {
		for (const name of this.names()) {
			try {
				const entry = this.entry(name);
				if (entry?.file.id === id) return entry;
			} catch {
				// One that cannot be read is not ours.
			}
		}
		return undefined;
	}

	/** Notes that this tab has taken `entry` in. */
	adopt(entry: Entry): WorkFile {
		this.seen.set(entry.file.id, entry);
		return entry.file;
	}

	/** Whether this tab has ever had it in storage. */
	knows(id: FileId): boolean {
		return this.seen.has(id);
	}

	/** The name that storage had for it, if that still holds what this tab last saw. */
	unchangedName(id: FileId): string | undefined {
		const seen = this.seen.get(id);
		const isAsSeen = seen && this.json(seen.file.name) === seen.json;
		return isAsSeen ? seen.file.name : undefined;
	}

	/** Throws if storage is full or forbidden. Then a renamed file stays under its old name. */
	save(file: WorkFile): void {
		const storage = this.platform.storage();
		const oldName = this.unchangedName(file.id);
		const json = write({ files: [file], id: file.id });

		storage.setItem(PREFIX + file.name, json);
		this.adopt({ file, json });
		if (oldName !== undefined && oldName !== file.name)
			storage.removeItem(PREFIX + oldName);
	}

	/** A version that this tab has not seen is left there. */
	forget(id: FileId): void {
		const name = this.unchangedName(id);
		if (name !== undefined) this.platform.storage().removeItem(PREFIX + name);
		this.seen.delete(id);
	}

	private json(name: string): string | null {
		try {
			return this.platform.storage().getItem(PREFIX + name);
		} catch {
			return null;
		}
	}
}
