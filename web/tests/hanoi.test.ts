import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { lines, ROOT, type Student } from "./browser";
import { fixture, pageTest } from "./suite";

const towers = (student: Student, name: string) =>
	student.page.getByRole("img", { name }).waitFor();

pageTest(
	"the assignment's example runs, typed at the terminal",
	async (student) => {
		const inputs = readdirSync(new URL("fixtures/hanoi", ROOT)).filter((name) =>
			name.endsWith(".in"),
		);
		assert.equal(inputs.length, 7);
		for (const name of inputs) {
			await student.press("Settings");
			await student.enter(
				"Values for .EQUATE symbols",
				`vertical = ${Number(name.startsWith("vertical"))}`,
			);
			await student.press("Run");
			await student.answer(
				...fixture(`fixtures/hanoi/${name}`).trim().split("\n"),
			);
			await student.sees("Finished", student.status);
			assert.equal(
				await student.terminal.textContent(),
				fixture(`fixtures/hanoi/${name.replace(".in", ".txt")}`),
			);
		}
	},
);

/** A replay shows each position so briefly that it must be looked for in every frame. */
function towersPassThrough(student: Student, position: string) {
	return student.page.waitForFunction(
		(label) => document.querySelector(`[aria-label="${label}"]`) !== null,
		position,
		{ polling: "raf" },
	);
}

for (const shown of ["y", "n"]) {
	pageTest(
		`the towers follow the timeline, with moves shown: ${shown}`,
		async (student) => {
			await student.field("Prepared input").fill(`3 1 3 ${shown} -1`);
			await student.press("Run");
			await towers(student, "Rod 1: empty. Rod 2: empty. Rod 3: 3 2 1");
			await Promise.all([
				towersPassThrough(student, "Rod 1: 3. Rod 2: 2 1. Rod 3: empty"),
				student.press("Replay moves"),
			]);
			await student.sees("Finished", student.status);
			await student.page.getByRole("slider", { name: "Timeline" }).fill("0");
			await student.sees("step 0 of");
			assert.equal(await student.terminal.textContent(), "");
		},
	);
}

pageTest(
	"the first illegal move leads to the instruction that printed it",
	async (student) => {
		const move = 'm: .ASCII "move disc on rod 1 to rod 2\\n\\x00"';
		await student.open(
			"mine.pep",
			lines(
				`DECI n,d / STRO m,d / STRO m,d ;again / STOP / n: .BLOCK 2 / ${move} / .END`,
			),
		);
		await student.press("Run");
		await student.answer("2");
		await student.sees(
			"Move 2 is illegal: disc 2 cannot go on the smaller disc 1",
		);
		await student.press("Show what printed it");
		await student.isAt(";again");
	},
);

pageTest("the cross-check passes hanoi.pep", async (student) => {
	await student.press("Compare with reference");
	await student.page
		.getByText(/agrees with the reference solver in all [\d,]+ cases/)
		.waitFor({ timeout: 200_000 });
});

pageTest(
	"a wrong program goes from the comparison to the debugger",
	async (student) => {
		await student.open(
			"wrong.pep",
			fixture("asm/hanoi.pep").replace(
				"RODSUM:  .EQUATE 6",
				"RODSUM:  .EQUATE 5",
			),
		);
		await student.press("Compare with reference", "Debug this input");
		await student.sees("Paused", student.status);
		await student.press("Run");
		await student.sees("Show moves? (y/n): ", student.terminal);
	},
);

pageTest("the game, by pointer and by keys", async (student) => {
	await student.tab("Play").click();
	await student.press("Rod 1", "Rod 2", "Rod 1", "Rod 2");
	await student.sees("Disc 2 cannot go on the smaller disc 1");
	await student.press("Hint");
	await student.sees("Move from rod");
	await student.press("Undo", "Hint");
	await student.sees("Move from rod 1 to rod 3");
	await student.page.keyboard.type("13");
	await towers(student, "Rod 1: 3 2. Rod 2: empty. Rod 3: 1");
	await student.press("Finish it for me");
	await student.sees(
		"It was finished for you, in 7 moves. You made 1 of them.",
	);
});

const MOVE = (from: number, to: number) =>
	`move disc on rod ${from} to rod ${to}\\n`;

/** A program that prints `text`. With `asks`, it first prints each of those and reads a number. */
function printing(text: string, asks: string[] = []): string {
	const questions = asks.map((_, at) => `STRO q${at},d / DECI n,d / `).join("");
	const prompts = asks.map((ask, at) => `q${at}: .ASCII "${ask}\\x00" / `);
	return lines(
		`${questions}STRO m,d / STOP / n: .BLOCK 2 / ${prompts.join("")}m: .ASCII "${text}\\x00" / .END`,
	);
}

pageTest(
	"the towers go when their program is edited or left",
	async (student) => {
		const tally = student.page.locator(".tally");
		await student.field("Prepared input").fill("2 1 3 y -1");
		await student.press("Run");
		await student.sees("3 moves", tally);

		await student.source.press("Control+Home");
		await student.page.keyboard.type(";");
		await tally.waitFor({ state: "detached" });
		await student.source.press("Control+z");
		await student.sees("3 moves", tally);

		await student.open("other.pep", printing(MOVE(1, 2)));
		await tally.waitFor({ state: "detached" });
	},
);

pageTest(
	"with moves hidden, a disc between two rods is in the air",
	async (student) => {
		await student.field("Prepared input").fill("2 1 3 n -1");
		await student.breakAt("LDWX    to,d");
		await student.press("Run");
		await student.sees("At a breakpoint", student.status);
		await student.press("Run");
		await towers(
			student,
			"Rod 1: empty. Rod 2: 1. Rod 3: empty. In the air: 2",
		);
	},
);

pageTest(
	"with moves hidden, a disc on a smaller one is pointed out",
	async (student) => {
		const wrong = fixture("asm/hanoi.pep").replace(
			"LDWA    spare,s\n         STWA    -6,s",
			"LDWA    to,d\n         STWA    -6,s",
		);
		await student.open("wrong.pep", wrong);
		await student.field("Prepared input").fill("2 1 3 n -1");
		await student.press("Run");
		await student.sees(
			"Move 2 is illegal: disc 2 cannot go on the smaller disc 1",
		);
		await student.press("Show what stored it");
		await student.isAt("putRod,sfx");
	},
);

pageTest("a move to rod 0 is the first wrong move", async (student) => {
	await student.open("p.pep", printing(MOVE(1, 2) + MOVE(1, 0) + MOVE(2, 3)));
	await student.press("Run");
	await student.sees("Move 2 is illegal: there is no rod 0");
});

pageTest(
	"moves that cannot be read are not counted as none",
	async (student) => {
		const asks = ["Number of discs: ", "Source rod: "];
		await student.open(
			"p.pep",
			printing("move disc on rod A to rod B\\n", asks),
		);
		await student.press("Run");
		await student.answer("3", "1");
		await student.sees(/No moves could be read.*move disc on rod 1 to rod 3/);
		assert.equal(await student.page.locator(".tally").count(), 0);
	},
);

pageTest(
	"answers to other questions are not taken for discs and source",
	async (student) => {
		const solution = MOVE(3, 2) + MOVE(3, 1) + MOVE(2, 1);
		await student.open("p.pep", printing(solution, ["To: ", "How many: "]));
		await student.press("Run");
		await student.answer("1", "2");
		await towers(student, "Rod 1: 2 1. Rod 2: empty. Rod 3: empty");
		await student.sees("Only the discs that have moved are drawn");
		assert.equal(await student.page.getByRole("alert").count(), 0);
	},
);

pageTest(
	"a replay after a pause shows the whole run, at a chosen speed",
	async (student) => {
		const speed = student.page.getByLabel("Speed of the replay");
		await student.field("Prepared input").fill("3 1 3 y -1");
		await student.press("Run");
		await student.sees("Finished", student.status);

		await speed.selectOption("1");
		await student.press("Replay moves");
		await towers(student, "Rod 1: 3 2 1. Rod 2: empty. Rod 3: empty");
		await student.press("Pause");

		await speed.selectOption("40");
		await student.press("Replay moves");
		await student.sees("Finished", student.status);
		await towers(student, "Rod 1: empty. Rod 2: empty. Rod 3: 3 2 1");
	},
);

pageTest(
	"the game stays as it was left, and digits always choose rods",
	async (student) => {
		const discs = student.page.getByRole("combobox", { name: "Discs" });
		await student.tab("Play").click();
		await discs.selectOption("4");
		await discs.focus();
		await student.page.keyboard.type("12");
		await towers(student, "Rod 1: 4 3 2. Rod 2: 1. Rod 3: empty");

		await student.tab("Watch").click();
		await student.tab("Play").click();
		await student.open("other.pep", "");
		await student.tab("hanoi.pep").click();
		await towers(student, "Rod 1: 4 3 2. Rod 2: 1. Rod 3: empty");
	},
);

pageTest("a player's own win is called one", async (student) => {
	await student.tab("Play").click();
	await student.page.getByRole("combobox", { name: "Discs" }).selectOption("1");
	await student.press("Rod 1", "Rod 3");
	await student.sees("You have won, in 1 move.");
});

pageTest(
	"at 200% zoom the towers are whole, beside the terminal",
	async (student) => {
		await student.press("Run");
		await student.answer("3", "1", "3", "y", "0");
		await student.sees("Finished", student.status);

		const rods = await student.page.locator(".rods").boundingBox();
		const room = await student.page.locator("main").boundingBox();
		assert.ok(rods && room);
		assert.ok(rods.y >= room.y, "the top is cut off");
		assert.ok(
			rods.y + rods.height <= room.y + room.height,
			"the foot is cut off",
		);
	},
	{ viewport: { width: 683, height: 384 } },
);
