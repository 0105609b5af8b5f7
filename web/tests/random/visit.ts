// A student's visit: each method is one action, done both in the page and to the model.
import assert from "node:assert/strict";
import { freeName } from "../../src/state/names";
import type { Student } from "../browser";
import { check, look, waitUntil } from "./checks";
import {
	type Dice,
	ENDINGS,
	isRunCurrent,
	lastStatusOf,
	madeNow,
	outputOf,
	type Program,
	SPECIFICATION,
	type Tab,
} from "./model";

/** Few, so that names are often reused, and some with no ending of ours. */
const NAMES = [
	"a.pep",
	"a-2.pep",
	"b.pep",
	"untitled.pep",
	"lab1.2",
	"p.pep.txt",
];
/** Longer texts would be only partly drawn, and more offers to undo would not fit the window. */
const MOST_LINES = 14;
const MOST_DELETED = 3;

export class Visit {
	private readonly programs: Program[] = [];
	private readonly tabs: Tab[] = [];
	private active = 0;
	private lastNumber = 100;

	constructor(private readonly dice: Dice) {}

	private get tab(): Tab {
		return this.tabs[this.active] as Tab;
	}
	private get student(): Student {
		return this.tab.student;
	}

	async begin(student: Student): Promise<void> {
		await student.open(SPECIFICATION.name, SPECIFICATION.text);
		const first = this.invent("a.pep");
		await student.open(first.name, first.text);
		await student.tab("hanoi.pep").click();
		await student.menu("File", "Delete");
		await student.page.locator(".notice").getByLabel("Dismiss").click();
		await student.tab(first.name).click();
		this.tabs.push({ student, shown: first, deleted: [] });
	}

	async check(): Promise<void> {
		for (const tab of this.tabs) await check(tab, this.programs);
	}

	async type(): Promise<void> {
		const { shown } = this.tab;
		if (shown.text.split("\n").length > MOST_LINES) return;

		const line = `DECO ${++this.lastNumber},i\n`;
		await this.student.source.press("Control+Home");
		await this.student.page.keyboard.insertText(line);
		shown.text = line + shown.text;
	}

	async typeInput(): Promise<void> {
		const digit = String(this.dice.below(10));
		await this.student.field("Prepared input").press("Control+End");
		await this.student.page.keyboard.type(digit);
		this.tab.shown.input += digit;
	}

	async run(): Promise<void> {
		const { page } = this.student;
		const { shown } = this.tab;
		await page.keyboard.press("F5");
		this.tab.run = madeNow(shown);

		await waitUntil(page, ({ status, output }) => {
			assert.equal(status, lastStatusOf(shown));
			assert.equal(output, outputOf(shown));
		});
	}

	/** With no pause for the page to catch up between the two. */
	async typeAndRun(): Promise<void> {
		await this.type();
		await this.run();
	}

	async switchAndRun(): Promise<void> {
		await this.switchFile();
		await this.run();
	}

	async step(): Promise<void> {
		await this.student.page.keyboard.press("F11");
		this.tab.run = madeNow(this.tab.shown);
	}

	async stepBack(): Promise<void> {
		if (isRunCurrent(this.tab)) await this.student.page.keyboard.press("F7");
	}

	async runTests(): Promise<void> {
		await this.student.press("Run tests");
		this.tab.score = madeNow(this.tab.shown);
	}

	async switchFile(tab = this.tab): Promise<void> {
		tab.shown = this.dice.pick(this.programs);
		await tab.student.tab(tab.shown.name).click();
	}

	async open(): Promise<void> {
		const name = this.unusedName();
		if (name === undefined) return;

		this.tab.shown = this.invent(name);
		await this.student.open(name, this.tab.shown.text);
	}

	async rename(): Promise<void> {
		const name = this.unusedName();
		if (name === undefined) return;

		await this.student.rename(name);
		this.tab.shown.name = name;
	}

	async delete(): Promise<void> {
		const { shown, deleted } = this.tab;
		if (this.programs.length === 1 || deleted.length === MOST_DELETED) return;

		await this.student.menu("File", "Delete");
		this.programs.splice(this.programs.indexOf(shown), 1);
		deleted.push(shown);

		for (const tab of this.tabs.filter((it) => it.shown === shown)) {
			const news = tab.student.page.locator(".notice", {
				hasText: "another tab",
			});
			if (tab !== this.tab) await news.getByLabel("Dismiss").click();
			await this.switchFile(tab);
		}
	}

	async undoDelete(): Promise<void> {
		const program = this.tab.deleted.pop();
		if (!program) return;

		await this.student.button("Undo").last().click();
		program.name = freeName(program.name, (name) => this.isUsed(name));
		this.programs.push(program);
		this.tab.shown = program;
	}

	/** An undo may take back only whole typed lines, and a redo must bring them all back. */
	async undoEdit(): Promise<void> {
		const { page, source } = this.student;
		const { shown } = this.tab;
		const keysGoTo = this.dice.pick([source, this.student.button("Run")]);
		await keysGoTo.press("Control+z");

		const { text } = await look(page);
		const typed = shown.text.split("\n");
		const kept = text.split("\n");
		assert.deepEqual(
			typed.filter((line) => kept.includes(line)),
			kept,
		);
		assert.ok(text.endsWith(ENDINGS[shown.ending]));

		const isRedone = text !== shown.text && this.dice.below(2) === 0;
		if (isRedone) await this.student.menu("Edit", "Redo");
		else shown.text = text;
	}

	async reload(): Promise<void> {
		await this.student.page.reload();
		this.tabs[this.active] = await this.arrive(this.student);
	}

	async otherTab(): Promise<void> {
		if (this.tabs.length === 1)
			this.tabs.push(await this.arrive(await this.student.secondTab()));
		this.active = 1 - this.active;
		await this.student.page.bringToFront();
	}

	/** The page opens on the file that either tab showed last. */
	private async arrive(student: Student): Promise<Tab> {
		const { shown: name } = await look(student.page);
		const shown = this.programs.find((it) => it.name === name);
		assert.ok(shown, `it opened on ${name}`);
		return { student, shown, deleted: [] };
	}

	private invent(name: string): Program {
		const ending = this.dice.pick(Object.keys(ENDINGS)) as Program["ending"];
		const text = `DECO ${++this.lastNumber},i\n${ENDINGS[ending]}`;
		const program = { name, text, input: "", ending };
		this.programs.push(program);
		return program;
	}

	private isUsed(name: string): boolean {
		return this.programs.some((program) => program.name === name);
	}

	private unusedName(): string | undefined {
		return this.dice.pick(NAMES.filter((name) => !this.isUsed(name)));
	}
}
