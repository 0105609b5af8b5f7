// The classes that this browser keeps. Marks and settings are in `localStorage`, which is written
// at once. A class's files and results are too large for that, and are in IndexedDB.
import {
	type ClassFiles,
	type ClassSettings,
	NEW_SETTINGS,
	NO_FILES,
	unwrap,
	wrap,
} from "./format";
import {
	isSameOrigin,
	type KeptResults,
	type Origin,
	type Results,
} from "./results";

const PREFIX = "pep9.desk.";
const DATABASE = "pep9-desk";
const TABLE = "files";

export const settingsKey = (id: string): string => `${PREFIX}${id}.class`;
/** A student's id follows. */
export const marksPrefix = (id: string): string => `${PREFIX}${id}.marks.`;

const resultsKey = (id: string): string => `${id}.results`;

/** Later ones sort later. */
export const newId = (): string =>
	`${Date.now().toString(36)}-${crypto.getRandomValues(new Uint32Array(1))}`;

export function keysFrom(storage: () => Storage, prefix: string): string[] {
	try {
		return Object.keys(storage()).filter((key) => key.startsWith(prefix));
	} catch {
		// Storage that is forbidden is reported when something is saved.
		return [];
	}
}

async function inTable<T>(
	mode: IDBTransactionMode,
	work: (table: IDBObjectStore) => IDBRequest<T>,
): Promise<T> {
	const database = await new Promise<IDBDatabase>((resolve, reject) => {
		const opening = indexedDB.open(DATABASE, 1);
		opening.onupgradeneeded = () => opening.result.createObjectStore(TABLE);
		opening.onsuccess = () => resolve(opening.result);
		opening.onerror = () => reject(opening.error);
	});

	return new Promise<T>((resolve, reject) => {
		const transaction = database.transaction(TABLE, mode);
		const request = work(transaction.objectStore(TABLE));
		transaction.oncomplete = () => resolve(request.result);
		transaction.onabort = () => reject(transaction.error);
	}).finally(() => database.close());
}

export class Shelf {
	constructor(private readonly storage: () => Storage) {}

	/** The oldest first. A class whose settings could not be saved is known by its marks. */
	ids(): string[] {
		const keys = keysFrom(this.storage, PREFIX);
		const ids = keys.map((key) =>
			key.slice(PREFIX.length).replace(/\..*/s, ""),
		);
		return [...new Set(ids)].sort();
	}

	/** Throws if they cannot be read. */
	settings(id: string): ClassSettings {
		const stored = this.storage().getItem(settingsKey(id));
		return stored === null ? NEW_SETTINGS : unwrap("class", stored);
	}

	title(id: string): string {
		try {
			return this.settings(id).title || "A class";
		} catch {
			return "A class that cannot be read";
		}
	}

	saveSettings(id: string, settings: ClassSettings): void {
		this.storage().setItem(
			settingsKey(id),
			JSON.stringify(wrap("class", settings)),
		);
	}

	async files(id: string): Promise<ClassFiles> {
		const stored = await inTable("readonly", (table) => table.get(id));
		return stored === undefined ? NO_FILES : unwrap("files", stored);
	}

	async saveFiles(id: string, files: ClassFiles): Promise<void> {
		await inTable("readwrite", (table) => table.put(wrap("files", files), id));
	}

	/** Results that cannot be read are made again. */
	async results(id: string, origin: Origin): Promise<Results | undefined> {
		try {
			const kept: KeptResults | undefined = await inTable("readonly", (table) =>
				table.get(resultsKey(id)),
			);
			return kept && isSameOrigin(kept.origin, origin) ? kept : undefined;
		} catch {
			return undefined;
		}
	}

	/** If there is no room for them, only time is lost. */
	saveResults(id: string, kept: KeptResults): void {
		const saving = inTable("readwrite", (table) =>
			table.put(kept, resultsKey(id)),
		);
		saving.catch(() => {});
	}

	async forget(id: string): Promise<void> {
		for (const key of keysFrom(this.storage, `${PREFIX}${id}.`))
			this.storage().removeItem(key);
		for (const key of [id, resultsKey(id)])
			await inTable("readwrite", (table) => table.delete(key));
	}
}
