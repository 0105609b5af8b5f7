// The user's files. Every change is saved as it is made.
import { batch, computed, effect, signal } from "@preact/signals";
import hanoi from "../../../asm/hanoi.pep";
import { download } from "./download";
import { isProgram, newFile, type WorkFile, write } from "./format";
import { dismiss, reasonOf, tell } from "./notices";
import * as storage from "./storage";

function loadOrSay(name: string): WorkFile | undefined {
	try {
		return storage.load(name);
	} catch (error) {
		tell(`The saved file ${name} was left alone. ${reasonOf(error)}.`, {
			topic: `load ${name}`,
			isError: true,
		});
		return undefined;
	}
}

export const files = signal(
	storage.storedNames().flatMap((name) => loadOrSay(name) ?? []),
);
const openName = signal("");
const programName = signal("");
const unsaved = new Set<string>();

export const fileNamed = (name: string): WorkFile | undefined =>
	files.value.find((file) => file.name === name);
/** The file in the editor. */
export const openFile = computed(
	() => fileNamed(openName.value) ?? files.value[0] ?? newFile("", ""),
);
/** What Run runs: the open file, or the last program while its specification or its system is open. */
export const program = computed(
	() =>
		fileNamed(programName.value) ??
		files.value.find(({ name }) => isProgram(name)) ??
		openFile.value,
);

export function show(name: string): void {
	batch(() => {
		if (isProgram(name) && name !== program.value.settings.os)
			programName.value = name;
		openName.value = name;
	});
	storage.prefer("open", name);
}

export const isTaken = (name: string): boolean =>
	fileNamed(name) !== undefined || storage.storedNames().includes(name);

function freeName(name: string): string {
	let free = name;
	for (let number = 2; isTaken(free); number++)
		free = name.replace(/(\.[^.]*)?$/, `-${number}$1`);
	return free;
}

export const exportAll = (): void =>
	download("pep9-files.json", write(files.value));

function save(file: WorkFile): void {
	const theirs = storage.wasChangedElsewhere(file.name)
		? loadOrSay(file.name)
		: undefined;
	if (theirs && write([theirs]) !== write([file])) keepBoth(theirs);
	try {
		storage.save(file);
		unsaved.delete(file.name);
		if (unsaved.size === 0) dismiss("storage");
	} catch (error) {
		unsaved.add(file.name);
		const cause =
			error instanceof DOMException && error.name === "QuotaExceededError"
				? "full"
				: "forbidden";
		const run = () =>
			unsaved.size > 1
				? exportAll()
				: download(file.name, fileNamed(file.name)?.text ?? file.text);
		tell(`Your work is not being saved: this browser's storage is ${cause}.`, {
			topic: "storage",
			isError: true,
			action: { label: "Download", run },
		});
	}
}

function keepBoth(theirs: WorkFile): void {
	const [copy] = add([theirs], false);
	tell(
		`${theirs.name} was also changed in another tab. That version is kept as ${copy}.`,
		{ isError: true },
	);
}

/** Never replaces a file: a name that is taken gets a number. Gives the names that they have now. */
export function add(given: WorkFile[], reusesTwins = true): string[] {
	const names: string[] = [];
	const added: WorkFile[] = [];
	batch(() => {
		for (const file of given) {
			const isTwin = (old: WorkFile) =>
				old.name.replace(/-\d+(\.[^.]*)?$/, "$1") === file.name &&
				write([{ ...old, name: file.name }]) === write([file]);
			const twin = reusesTwins ? files.value.find(isTwin) : undefined;
			const named = { ...file, name: twin?.name ?? freeName(file.name) };
			names.push(named.name);
			if (twin) continue;
			added.push(named);
			files.value = [...files.value, named];
		}
		for (const { name, settings } of added) {
			const os =
				names[given.findIndex((file) => file.name === settings.os)] ??
				settings.os;
			change(name, { settings: { ...settings, os } });
		}
	});
	return names;
}

export function create(name: string, text: string): void {
	show(add([newFile(name, text)], text !== "")[0] ?? name);
}

export function change(name: string, changes: Partial<WorkFile>): void {
	const old = fileNamed(name);
	if (!old) return;
	const file = { ...old, ...changes };
	files.value = files.value.map((it) => (it === old ? file : it));
	save(file);
}

export function rename(name: string, to: string): void {
	batch(() => {
		change(name, { name: to });
		for (const { name: user, settings } of files.value) {
			if (settings.os === name)
				change(user, { settings: { ...settings, os: to } });
		}
		unsaved.delete(name);
		if (!unsaved.has(to)) storage.forget(name);
		show(to);
	});
}

function drop(name: string): void {
	batch(() => {
		files.value = files.value.filter((file) => file.name !== name);
		unsaved.delete(name);
		if (files.value.length === 0) create("untitled.pep", "");
	});
}

export function remove(file: WorkFile): void {
	storage.forget(file.name);
	drop(file.name);
	// There may be room now.
	for (const waiting of files.value.filter(({ name }) => unsaved.has(name)))
		save(waiting);
	const run = () => show(add([file])[0] ?? file.name);
	tell(`${file.name} was deleted.`, {
		topic: `deleted ${file.name}`,
		action: { label: "Undo", run },
	});
}

addEventListener("storage", ({ key }) => {
	const name = storage.nameOfKey(key);
	if (name === undefined || unsaved.has(name)) return;
	const file = loadOrSay(name);
	if (!file) drop(name);
	else
		files.value = fileNamed(name)
			? files.value.map((it) => (it.name === name ? file : it))
			: [...files.value, file];
});
addEventListener(
	"beforeunload",
	(event) => unsaved.size > 0 && event.preventDefault(),
);

const order = computed(() => files.value.map(({ name }) => name).join("/"));
effect(() => storage.prefer("order", order.value));

if (files.value.length === 0) create("hanoi.pep", hanoi);
else
	show(
		fileNamed(storage.preference("open") ?? "")?.name ?? openFile.value.name,
	);
