import assert from "node:assert/strict";
import axe from "axe-core";
import { CLASS, command, GRADEBOOK, solution, zip } from "./desk/class";
import { deskTest, type Teacher } from "./desk/teacher";
import { pageTest } from "./suite";

const names = (teacher: Teacher) =>
	teacher.table.getByRole("rowheader").allTextContents();

pageTest(
	"a student sees nothing of the desk, and it stores nothing",
	async (student) => {
		await student.source.waitFor();
		assert.doesNotMatch(
			await student.page.locator("body").innerText(),
			/desk|grade/i,
		);
		assert.deepEqual(await student.page.evaluate("indexedDB.databases()"), []);
		assert.doesNotMatch(
			await student.page.evaluate<string>("Object.keys(localStorage).join()"),
			/desk/,
		);
	},
);

deskTest(
	"a class is marked by keys alone, and the downloads are the command's",
	async (teacher) => {
		await teacher.page.keyboard.press("n");
		await teacher.isReading("101");
		await teacher.page.locator('[data-line="3"]').click();
		await teacher.type("=Say what <n> holds; -é");
		await teacher.page.keyboard.type("ff");
		await teacher.isReading("102");
		await teacher.page.locator('[data-line="2"]').click();
		await teacher.press("=Say what <n> holds; -é");
		assert.equal(
			await teacher.field("Comment").inputValue(),
			"2: =Say what <n> holds; -é",
		);
		await teacher.field("Adjust").fill("-1");
		await teacher.field("Style").focus();
		await teacher.type("2,5", "2");
		await teacher.isReading("103");
		await teacher.type("0", "0");
		await teacher.isReading("104");
		await teacher.type("3");
		await teacher.isReading("105");
		await teacher.type("4", "1.5");
		await teacher.sees("5 of 5 have a score");
		await teacher.hasScore("102", "7.5");

		await teacher.add({ "export.csv": GRADEBOOK });
		await teacher.page.getByLabel("Column to fill").selectOption("Streak (7)");
		await teacher.press("Filled gradebook");
		await teacher.sees(
			"is out of 20, but the scores are out of 10",
			teacher.alert,
		);
		const filled = await teacher.fetch("Scale the scores to 20");
		assert.match(
			filled.toString(),
			/101,20\n.*102,15\n.*103,2\n.*104,6\n.*105,19\n/,
		);

		const sheet = await teacher.fetch("Sheet of marks");
		assert.match(sheet.toString(), /,-1,"2: =Say what <n> holds;' -é",/);
		const { files } = command(
			{ ...CLASS, "marks.csv": sheet, "export.csv": GRADEBOOK },
			"grade streak.toml submissions.zip --marks marks.csv --out-of 20 --csv again.csv --feedback feedback.zip --gradebook export.csv --column Streak --filled filled.csv",
			["again.csv", "filled.csv", "feedback.zip"],
		);
		assert.deepEqual([sheet, filled, await teacher.fetch("Feedback")], files);
	},
);

deskTest(
	"a mistyped mark is refused where it is typed, and holds the downloads back",
	async (teacher) => {
		await teacher.read("101");
		await teacher.type("4", "21");
		await teacher.sees("must be a number from 0 to 2", teacher.alert);
		await teacher.isReading("101");

		await teacher.page.keyboard.press("Escape");
		await teacher.press("Feedback");
		await teacher.sees(
			"101 (ashann): the mark for Comments is 21",
			teacher.alert,
		);
	},
);

deskTest(
	"the table sorts, and filters by words, by a bar and by a failure",
	async (teacher) => {
		await teacher.press("Tests");
		assert.deepEqual((await names(teacher)).slice(0, 2), [
			"daledi (104)",
			"cedarcy (103)",
		]);

		await teacher.field("Filter").fill("late");
		assert.deepEqual(await names(teacher), ["birchbo (102)"]);
		await teacher.field("Filter").fill("");
		await teacher.press(/Failed long/);
		assert.deepEqual(await names(teacher), ["cedarcy (103)"]);
		await teacher.press("From 3.6 up: 3");
		assert.equal((await names(teacher)).length, 3);
	},
);

deskTest(
	"a pair is shown side by side, with twin lines in one part",
	async (teacher) => {
		await teacher.press(/100%.*ashann \(101\) and birchbo \(102\)/);
		const partOf = (side: string, text: string) =>
			teacher
				.region(side)
				.locator("[data-part]", { hasText: text })
				.getAttribute("data-part");
		assert.equal(
			await partOf("ashann (101)", "DECI    cur,d"),
			await partOf("birchbo (102)", "DECI    now,d"),
		);

		await teacher.page.keyboard.press("Escape");
		await teacher.add({
			"2025.zip": zip({
				"old/a.pep": solution("array"),
				"older/a.pep": solution("locals"),
			}),
		});
		await teacher.press("An earlier class, to compare with");
		await teacher.sees("élmed (105) and old, earlier");
		assert.match(
			(await teacher.fetch("Download the list")).toString(),
			/\n105,earlier: old,1,/,
		);
	},
);

deskTest(
	"a failing case opens in the debugger, and the program joins none of the teacher's files",
	async (teacher) => {
		await teacher.read("103");
		await teacher.field("Style").fill("3");
		await teacher.press("Debug this case");
		await teacher.isAt("BR      go");
		await teacher.page.keyboard.press("F5");
		await teacher.sees("Longest run 3 with sum 1", teacher.terminal);

		await teacher.press("Back to marking");
		assert.equal(await teacher.field("Style").inputValue(), "3");
		await teacher.press("Back to the editor");
		assert.doesNotMatch(
			await teacher.download("Export all files"),
			/maxSize|Style|cedarcy/,
		);
	},
);

deskTest("marks go into no link", async (teacher) => {
	async function linkFromTheEditor(): Promise<string> {
		await teacher.press("Back to the editor", "Share");
		const link = await teacher.link();
		await teacher.page.keyboard.press("Escape");
		return link;
	}

	const before = await linkFromTheEditor();
	await teacher.enterDesk();
	await teacher.mark("101", "3", "1");
	await teacher.hasScore("101", "8");
	assert.equal(await linkFromTheEditor(), before);
});

deskTest(
	"a student's words stay text, and names can be hidden",
	async (teacher) => {
		await teacher.read("101");
		await teacher.sees(";by Ann Ash <b>bold</b>", teacher.region("Program"));

		await teacher.page.getByLabel("Hide names").check();
		await teacher.sees(";by ••• •••", teacher.region("Program"));
		await teacher.page.keyboard.press("Escape");
		await teacher.sees(/Student \d and Student \d/);
		assert.doesNotMatch(
			await teacher.page.locator("main").innerText(),
			/ashann|birchbo|10[1-5]/,
		);
	},
);

for (const colorScheme of ["light", "dark"] as const) {
	async function audit({ page }: Teacher): Promise<void> {
		await page.evaluate(axe.source);
		const { violations } = (await page.evaluate("axe.run()")) as axe.AxeResults;
		const serious = violations.filter(
			({ impact }) => impact === "serious" || impact === "critical",
		);
		assert.deepEqual(
			serious.map(({ id, nodes }) => `${id} ${nodes[0]?.html}`),
			[],
		);
	}

	deskTest(
		`axe finds nothing serious at the desk in the ${colorScheme} theme`,
		async (teacher) => {
			await audit(teacher);
			await teacher.press(/100%/);
			await teacher.sees("Part 1");
			await audit(teacher);

			await teacher.page.keyboard.press("Escape");
			await teacher.read("103");
			await teacher.page.locator('[data-line="3"]').click();
			await audit(teacher);
		},
		{ colorScheme },
	);
}
