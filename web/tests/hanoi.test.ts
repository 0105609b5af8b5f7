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

for (const shown of ["y", "n"]) {
	pageTest(
		`the towers follow the timeline, with moves shown: ${shown}`,
		async (student) => {
			await student.field("Prepared input").fill(`3 1 3 ${shown} -1`);
			await student.press("Run");
			await towers(student, "Rod 1: empty. Rod 2: empty. Rod 3: 3 2 1");
			await student.press("Replay moves");
			await towers(student, "Rod 1: 3. Rod 2: 2 1. Rod 3: empty");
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

pageTest(
	"the cross-check passes hanoi.pep, and takes a wrong program to the debugger",
	async (student) => {
		await student.press("Compare with reference");
		await student.page
			.getByText(/agrees with the reference solver in all [\d,]+ cases/)
			.waitFor({ timeout: 200_000 });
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
	await student.sees("You have won, in 7 moves");
});
