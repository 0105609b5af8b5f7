// What the page should hold after some actions, worked out without it.
import type { Student } from "../browser";

/** How a program goes on after the numbers that it prints. */
export const ENDINGS = {
	stops: "STOP\n.END\n",
	loops: "loop: BR loop\n.END\n",
	reads: "LDBA charIn,d\nSTOP\n.END\n",
	moves:
		'STRO m,d\nSTOP\nm: .ASCII "move disc on rod 1 to rod 2\\n\\x00"\n.END\n',
};

export const SPECIFICATION = {
	name: "cases.toml",
	text: 'max-steps = 1000\n[[case]]\noutput = ""\n',
};

export interface Program {
	name: string;
	text: string;
	input: string;
	ending: keyof typeof ENDINGS;
}

/** A run or a score: the program that it is of, and that program as it was then. */
export interface Made {
	of: Program;
	from: Program;
}

export interface Tab {
	student: Student;
	shown: Program;
	run?: Made;
	score?: Made;
	/** Those that this tab can bring back, the latest last. */
	deleted: Program[];
}

export const madeNow = (of: Program): Made => ({ of, from: { ...of } });

export function isOfShownText({ of, from }: Made, tab: Tab): boolean {
	return of === tab.shown && of.name === from.name && of.text === from.text;
}

export function isRunCurrent(tab: Tab): boolean {
	const { run, shown } = tab;
	return !!run && isOfShownText(run, tab) && run.from.input === shown.input;
}

/** All that a run prints, with the input that it echoes. */
export function outputOf({ text, input, ending }: Program): string {
	const numbers = [...text.matchAll(/^DECO (\d+),i$/gm)].map((it) => it[1]);
	const last = {
		stops: "",
		loops: "",
		reads: input === "" ? "" : `${input}\n`,
		moves: "move disc on rod 1 to rod 2\n",
	};
	return numbers.join("") + last[ending];
}

/** What the status line says once Run has gone as far as it can. */
export function lastStatusOf({ input, ending }: Program): string {
	if (ending === "loops") return "Running";
	return ending === "reads" && input === "" ? "Waiting for input" : "Finished";
}

/** A linear congruential generator, so that a seed always gives the same actions. */
export class Dice {
	constructor(private state: number) {}

	below(bound: number): number {
		this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
		return Math.floor((this.state / 2 ** 32) * bound);
	}

	pick<T>(items: readonly T[]): T {
		return items[this.below(items.length)] as T;
	}
}
