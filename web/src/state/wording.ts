// The core's words as the page says them, and the words for the state of a run.
import type { Status } from "../../generated/Status";
import type { View } from "../../generated/View";
import { grouped } from "../draw/numbers";

/** The core's advice names commands and flags. The page has its own ways to do the same. */
const IN_THE_PAGE: [pattern: RegExp, words: string][] = [
	[
		/assemble a system with `pep9 asm --rom FILE`.*/g,
		"to run a program under this system, choose it in that program's Settings",
	],
	[/name it: `--trap /g, "name it in Settings, under Renamed traps: `"],
	[/unless `--trap /g, "unless its entry in Settings, `"],
	[/`--trap /g, "`"],
	[/`--quirks` repeats that/g, "Quirks, in Settings, repeats that"],
	[/`pep9 example os` prints/g, "the example `os`, under New file, is"],
	[
		/run it with `pep9 run`.*/g,
		"end the file's name with `.pepo` to run it and read it",
	],
	[/see `pep9 explain ([\w-]+)`/g, "see the lesson `$1` in Help"],
];

export function forThePage(text: string): string {
	let adapted = text;
	for (const [pattern, words] of IN_THE_PAGE)
		adapted = adapted.replace(pattern, words);
	return adapted;
}

const STARTS_WITH_FILE = /^\S+\.\w/;

/** An error's message, or any text of the core's, with a capital unless a file's name comes first. */
export function reasonOf(error: unknown): string {
	const message = error instanceof Error ? error.message : String(error);
	const text = forThePage(message);
	if (STARTS_WITH_FILE.test(text)) return text;
	return text.charAt(0).toUpperCase() + text.slice(1);
}

export const sentence = (text: unknown): string =>
	reasonOf(text).replace(/[^.?]$/, "$&.");

const STATUS_WORDS: Record<Status, string> = {
	running: "Running",
	waiting: "Waiting for input",
	paused: "Paused",
	breakpoint: "At a breakpoint",
	ended: "Finished",
};

/** Why a run stands where it does, for the status line and the console alike. */
export function statusWords(view: View): string {
	const { writer, trouble, status, earliest } = view;
	if (writer?.is === "instruction") return "Written by the marked line";
	if (writer?.is === "user")
		return `You set it, at step ${grouped(writer.step)}`;
	if (writer && earliest > 0)
		return `Nothing wrote it since step ${grouped(earliest)}`;
	if (writer) return "Nothing wrote it in this run";

	if (!trouble) return STATUS_WORDS[status];
	return status === "ended" ? "Stopped by a fault" : "Stopped at a mistake";
}
