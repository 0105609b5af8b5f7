// A student's comment is one cell of the sheet. A line of it that starts with a number and a
// colon is about that line of the program. With several parts, the file and a colon come first.
import type { GradedProgram } from "../../generated/GradedProgram";
import type { Cells } from "./format";

const ABOUT_A_LINE = /^\s*([^:]*\.\w+:)??(\d+):\s?/;

/** What may stand before the number of one program's line. A new comment gets the first. */
export type Prefixes = [string, ...string[]];

interface ProgramLine {
	prefixes: Prefixes;
	line: number;
}

/** A part is always named, because which is the first changes when a missing one is handed in. */
export function prefixesOf(
	{ part, listing }: GradedProgram,
	place: number,
): Prefixes {
	const named: Prefixes = [
		`${listing.file}:`,
		`${listing.file.split("/").at(-1)}:`,
	];
	if (part === null) return ["", ...named];
	return place === 0 ? [...named, ""] : named;
}

function lineOf(text: string, prefixes: Prefixes): number | undefined {
	const [, file = "", line] = ABOUT_A_LINE.exec(text) ?? [];
	return line !== undefined && prefixes.includes(file)
		? Number(line)
		: undefined;
}

const wordsOf = (text: string): string => text.replace(ABOUT_A_LINE, "");

/** By the line of the program. */
export function lineComments(
	comment: string,
	prefixes: Prefixes,
): Map<number, string> {
	const all = new Map<number, string>();
	for (const text of comment.split("\n")) {
		const line = lineOf(text, prefixes);
		if (line === undefined) continue;
		all.set(line, [all.get(line), wordsOf(text)].filter(Boolean).join(" "));
	}
	return all;
}

/** The rest of the comment stays as it is. Empty words take the line's comment away. */
export function withLineComment(
	comment: string,
	{ prefixes, line }: ProgramLine,
	words: string,
): string {
	const texts = comment === "" ? [] : comment.split("\n");
	const kept = texts.filter((text) => lineOf(text, prefixes) !== line);
	if (words.trim() !== "") {
		const later = kept.findIndex(
			(text) => (lineOf(text, prefixes) ?? 0) > line,
		);
		kept.splice(
			later < 0 ? kept.length : later,
			0,
			`${prefixes[0]}${line}: ${words}`,
		);
	}
	return kept.join("\n");
}

/** What has been said to anyone in the class, the most often said first. */
export function earlierComments(all: Iterable<Cells>): string[] {
	const counts = new Map<string, number>();
	for (const { comment = "" } of all) {
		for (const text of comment.split("\n")) {
			const words = wordsOf(text).trim();
			if (words !== "") counts.set(words, (counts.get(words) ?? 0) + 1);
		}
	}
	return [...counts].sort(([, a], [, b]) => b - a).map(([words]) => words);
}
