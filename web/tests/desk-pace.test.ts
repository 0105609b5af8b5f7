// The desk keeps the teacher's cursor and place, and says what it is showing.
import assert from "node:assert/strict";
import {
	CLASS,
	GRADEBOOK,
	MEMBERS,
	SPECIFICATION,
	solution,
	zip,
} from "./desk/class";
import { deskTest } from "./desk/teacher";

deskTest("Enter in Adjust goes to a mark that is missing", async (teacher) => {
	await teacher.read("102");
	await teacher.enter("Adjust", "-1");
	await teacher.page.locator('[aria-label="Style"]:focus').waitFor();
	await teacher.isReading("102");

	await teacher.type("4", "2");
	await teacher.isReading("103");
	await teacher.field("Override").fill("5");
	await teacher.enter("Adjust", "-1");
	await teacher.isReading("104");
});

deskTest(
	"a click on a finding or on a result leaves the cursor in the mark",
	async (teacher) => {
		await teacher.read("106");
		await teacher.region("Findings").getByRole("button").first().click();
		await teacher.page.keyboard.type("3");
		assert.equal(await teacher.field("Style").inputValue(), "3");

		await teacher.page.keyboard.press("Escape");
		await teacher.read("103");
		await teacher.page.locator("summary").click();
		await teacher.page.keyboard.type("2");
		assert.equal(await teacher.field("Style").inputValue(), "2");
		assert.equal(await teacher.page.locator("details[open]").count(), 0);
	},
	{
		files: {
			...CLASS,
			"submissions.zip": zip({
				...MEMBERS,
				"firflo_106_9006_streak.pep": "BR nowhere\nSTOP\n.END\n",
			}),
		},
	},
);

const WITH_FURTHER_FILES = {
	...CLASS,
	"submissions.zip": zip({
		...MEMBERS,
		"ashann_101_9006_notes.txt": "I tried it with one number.",
		"cedarcy_103_9004_final.pep": solution("nested"),
	}),
};

deskTest(
	"the list of files names the one that was graded unasked",
	async (teacher) => {
		const shown = teacher.page.getByLabel("File to grade").locator(":checked");
		await teacher.read("101");
		assert.equal(await shown.textContent(), "streak.pep, chosen for you");

		await teacher.page.keyboard.press("Escape");
		await teacher.read("103");
		assert.equal(await shown.textContent(), "Choose the file to grade");
	},
	{ files: WITH_FURTHER_FILES },
);

deskTest(
	"the screen says so while a chosen file is being graded",
	async (teacher) => {
		await teacher.read("103");
		await teacher.sees("No program was graded");
		// From here on the grader never answers, as if its tests were slow.
		await teacher.page.evaluate("Worker.prototype.postMessage = () => {}; 0");
		await teacher.page.getByLabel("File to grade").selectOption("final.pep");
		await teacher
			.region("Program")
			.getByText("Waiting for the tests")
			.waitFor();
	},
	{ files: WITH_FURTHER_FILES },
);

deskTest("a filter by failure ends with its grading", async (teacher) => {
	await teacher.press(/Failed long/);
	const chip = teacher.page.getByTitle("Show everyone");
	assert.equal(await chip.textContent(), "Failed long ×");

	// The second test is now another, which Cy passes.
	const first = '[[case]]\nname = "new"\ninput = "1 5"\noutput = "1 5"\n';
	await teacher.add({
		"streak.toml": SPECIFICATION.replace("[[case]]", `${first}[[case]]`),
	});
	await teacher.table.getByTitle("new").first().waitFor();
	assert.equal(await teacher.table.getByRole("rowheader").count(), 5);
	assert.equal(await chip.count(), 0);
});

deskTest(
	"the list of those left out of the gradebook stays through a look at one, and another download",
	async (teacher) => {
		await teacher.mark("101", "4", "2");
		await teacher.add({ "export.csv": GRADEBOOK.replace(",,20", ",,10") });
		await teacher.page.getByLabel("Column to fill").selectOption("Streak (7)");
		await teacher.fetch("Filled gradebook");
		await teacher.sees("not filled: 104", teacher.region("Download"));

		await teacher.read("104");
		await teacher.page.keyboard.press("Escape");
		await teacher.fetch("Feedback");
		await teacher.sees("not filled: 104", teacher.region("Download"));
	},
);

/** Each is handed in twice, which makes more pairs than are listed at first. */
const COPIED = [
	"array",
	"counter-in-x",
	"globals",
	"if-else",
	"locals",
	"pointer",
	"recursive",
	"routines",
	"tables",
];

const copies = COPIED.flatMap((name, at) => [
	[`ann_1${at}_1_streak.pep`, solution(name)],
	[`bo_2${at}_2_streak.pep`, solution(name)],
]);

deskTest(
	"Esc comes back to the pair that was read",
	async (teacher) => {
		const pairs = teacher.region("Programs that look alike");
		await pairs.getByRole("button", { name: /more$/ }).click();
		const eighth = pairs.getByRole("button").nth(7);
		await eighth.click();
		await teacher.sees("Part 1");

		await teacher.page.keyboard.press("Escape");
		await eighth.and(teacher.page.locator(":focus")).waitFor();
	},
	{ files: { ...CLASS, "submissions.zip": zip(Object.fromEntries(copies)) } },
);
