// What must hold in a tab after every action.
import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import {
	isOfShownText,
	isRunCurrent,
	outputOf,
	type Program,
	SPECIFICATION,
	type Tab,
} from "./model";

/** What a tab shows, and what storage has. */
export interface Sight {
	names: string[];
	shown: string;
	text: string;
	input: string;
	status: string | null;
	output: string;
	tally: string | null;
	next: string | null;
	score: string;
	errors: string[];
	stored: Record<string, { text: string; input: string }>;
}

const LOOK = `(() => {
	const texts = (selector) => [...document.querySelectorAll(selector)].map((it) => it.textContent);
	const text = (selector) => texts(selector)[0] ?? null;
	const saved = Object.keys(localStorage)
		.filter((key) => key.startsWith("pep9.file."))
		.map((key) => JSON.parse(localStorage[key]).files[0]);
	return {
		names: texts(".files [role=tab]"),
		shown: text(".files [aria-selected=true]"),
		text: texts("[aria-label=Source] .cm-line").join("\\n"),
		input: document.querySelector(".prepared textarea")?.value,
		status: text("[aria-label=Status]"),
		output: texts(".terminal pre > span:not(.prose)").join(""),
		tally: text(".tally"),
		next: text(".next b"),
		score: text(".tests [role=status]") ?? "",
		errors: texts(".notice.failed"),
		stored: Object.fromEntries(saved.map(({ name, text, input }) => [name, { text, input }])),
	};
})()`;

const PATIENCE_MS = Number(process.env.PEP9_PATIENCE ?? 30_000);

export const look = (page: Page): Promise<Sight> => page.evaluate(LOOK);

/** The page answers through a worker, so this waits for it to come to a state that passes. */
export async function waitUntil(
	page: Page,
	check: (sight: Sight) => void,
): Promise<Sight> {
	const deadline = Date.now() + PATIENCE_MS;
	for (;;) {
		const sight = await look(page);
		try {
			check(sight);
			return sight;
		} catch (error) {
			if (Date.now() > deadline) throw error;
			await page.waitForTimeout(20);
		}
	}
}

function nothingIsLost(sight: Sight, tab: Tab, programs: Program[]): void {
	const expected = Object.fromEntries(
		programs.map(({ name, text, input }) => [name, { text, input }]),
	);
	expected[SPECIFICATION.name] = { text: SPECIFICATION.text, input: "" };
	assert.deepEqual(sight.stored, expected);
	assert.deepEqual(sight.names.toSorted(), Object.keys(expected).sort());

	assert.equal(sight.shown, tab.shown.name);
	assert.equal(sight.text, tab.shown.text);
	assert.equal(sight.input, tab.shown.input);
}

function whatIsDrawnIsOfTheRun(sight: Sight, tab: Tab): void {
	const { run } = tab;
	if (!run) {
		assert.deepEqual(
			[sight.status, sight.output, sight.tally],
			[null, "", null],
		);
		return;
	}

	const isCurrent = isRunCurrent(tab);
	assert.ok(sight.status, "the run has gone");
	assert.equal(
		sight.status.includes("starts afresh"),
		!isCurrent,
		sight.status,
	);
	assert.ok(outputOf(run.from).startsWith(sight.output), sight.output);
	if (sight.next !== null)
		assert.ok(
			run.from.text.includes(sight.next.replace(/ +/, " ")),
			sight.next,
		);

	const hasMoved = isCurrent && sight.output.includes("move disc");
	assert.equal(sight.tally, hasMoved ? "1 move" : null);
}

function theScoreIsOfTheProgram(sight: Sight, tab: Tab): void {
	const { score, shown } = tab;
	if (score?.of !== shown) {
		assert.equal(sight.score, `Not run on ${shown.name} yet.`);
		return;
	}

	assert.ok(sight.score.startsWith(`${score.from.name} scores`), sight.score);
	assert.equal(sight.score.includes("out of date"), !isOfShownText(score, tab));
}

export async function check(tab: Tab, programs: Program[]): Promise<void> {
	await waitUntil(tab.student.page, (sight) => {
		nothingIsLost(sight, tab, programs);
		whatIsDrawnIsOfTheRun(sight, tab);
		theScoreIsOfTheProgram(sight, tab);
		assert.deepEqual(sight.errors, []);
	});
}
