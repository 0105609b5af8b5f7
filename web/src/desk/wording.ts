// The core's messages name the command's options. At the desk those are controls.

const CONTROLS: [option: string, control: string][] = [
	["add --keep-existing", "tick the box above"],
	["as `use` says", "as you chose"],
	["`use` names", "you chose"],
	["--student", "the pattern for students"],
	["--out-of cannot scale", "the desk cannot scale"],
	["the sheet that --csv writes", "the sheet that you download here"],
];

export function inDesksWords(message: string): string {
	let words = message;
	for (const [option, control] of CONTROLS)
		words = words.replaceAll(option, control);
	return words;
}

/** The parts of a row's note. The empty fields beside it already show which marks are missing. */
export function notesIn(note: string): string[] {
	const notes = inDesksWords(note).split("; ");
	return notes.filter((it) => it !== "" && !it.startsWith("no mark for "));
}
