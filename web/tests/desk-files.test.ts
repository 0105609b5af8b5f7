// What the desk shows of the files that it did not grade.
import assert from "node:assert/strict";
import { MEMBERS, SPECIFICATION, solution, zip } from "./desk/class";
import { deskTest } from "./desk/teacher";

const OTHERS = "Files that were not graded";
const PDF = Buffer.from("%PDF-1.7\n\xE2\xE3\0flowchart", "latin1");
const ENTRY = `<html><head><title>Streak</title></head><body>
<script>document.title = "ran"</script><img src="missing.png" onerror="throw 1">
<p>LDWA&nbsp;1,i<br>STOP</p><table><tr><td>NOP0</td><td>;x</td></tr></table><p>The rest is <a href="rest.pep">here</a> &lt;b&gt;</p></body></html>`;

const DAMAGED = {
	"birchbo_102_9013_lab.zip": "not a zip",
	"birchbo_102_9014_long.md": "One more line.\n".repeat(200),
};

const files = {
	"streak.toml": SPECIFICATION,
	"submissions.zip": zip({
		...MEMBERS,
		"ashann_101_9011_flow.pdf": PDF,
		"ashann_101_9012_notes.md": "AnnAsh kept a <b>running</b> sum.",
		"daledi_104_text.html": ENTRY,
		"fernfay_106_9006_all.zip": zip({
			"lab/streak.pep": solution("array"),
			"lab/input.dat": "3 1 2 3",
			...Object.fromEntries(
				Array.from({ length: 40 }, (_, at) => [`z${at}.dat`, ""]),
			),
		}),
	}),
};

deskTest(
	"a write-up is read or saved beside the program, and the keys still mark",
	async (teacher) => {
		const others = teacher.region(OTHERS);
		await teacher.read("101");
		await teacher.press("notes.md");
		await teacher.sees("AnnAsh kept a <b>running</b> sum.", others);
		assert.equal(await others.getByText("streak.pep").count(), 0);

		await teacher.press("flow.pdf");
		await teacher.sees("not plain text", others);
		assert.deepEqual(await teacher.fetch("Save"), PDF);
		await teacher.type("4", "2");

		await teacher.isReading("102");
		await teacher.sees("DECI", teacher.region("Program"));
		assert.equal(await others.count(), 0);

		await teacher.page.keyboard.press("Escape");
		await teacher.hasScore("101", "10");
		await teacher.read("106");
		await teacher.press("all.zip/lab/input.dat");
		await teacher.sees("3 1 2 3", others);

		await teacher.press("11 more files");
		await teacher.press("all.zip/z39.dat");
		await teacher.sees("This is empty.", others);

		await teacher.page.getByLabel("Hide names").check();
		await teacher.page.keyboard.press("j");
		await teacher.press("notes.md");
		await teacher.sees("•••••• kept", others);
	},
	{ files },
);

deskTest(
	"a damaged zip can be saved and hides no other file, which the keys scroll",
	async (teacher) => {
		await teacher.read("102");
		assert.equal(String(await teacher.fetch("Save")), "not a zip");

		await teacher.press("long.md");
		const text = teacher.region(OTHERS).getByText("One more line.");
		await text.waitFor();
		await teacher.page.keyboard.press("PageDown");
		assert.notEqual(await text.evaluate((it) => it.scrollTop), 0);
	},
	{ files: { ...files, "submissions.zip": zip(DAMAGED) } },
);

deskTest(
	"a text entry is shown at once, as words, and is not offered for grading",
	async (teacher) => {
		await teacher.read("104");
		assert.equal(
			await teacher.region(OTHERS).locator("pre").textContent(),
			"[a picture]\nLDWA\u00A01,i\nSTOP\nNOP0\t;x\t\nThe rest is here (rest.pep) <b>",
		);
		assert.equal(await teacher.page.getByLabel("File to grade").count(), 0);
	},
	{ files },
);

deskTest(
	"the program that later work replaced can be read",
	async (teacher) => {
		const later = { "cedarcy_103_9103_streak.pep": solution("nested") };
		await teacher.add({ "later.zip": zip(later) });
		await teacher.press("Later work");
		await teacher.sees("resubmitted", teacher.row("103"));

		await teacher.read("103");
		await teacher.press("streak.pep (attempt 1)");
		await teacher.sees("DECO    sum", teacher.region(OTHERS));
		assert.equal(await teacher.button("streak.pep (attempt 2)").count(), 0);
	},
);

const BLACKBOARD = "Lab_bbirch_attempt_2026-10-0";
const ON_TIME = `${BLACKBOARD}1-10-00-00_streak.pep`;
const ATTEMPTS = {
	"streak.toml": SPECIFICATION,
	"class.zip": zip({
		[`${BLACKBOARD}1-10-00-00.txt`]:
			"Name: Bo Birch (bbirch)\nAssignment: Lab\n\nComments:\nI had an extension.\n",
		[ON_TIME]: `;the first\n${solution("array")}`,
		[`${BLACKBOARD}1-10-00-00_old.zip`]: "not a zip",
		[`${BLACKBOARD}5-10-00-00_streak.pep`]: solution("nested"),
	}),
};

deskTest(
	"an earlier attempt of the same name can be graded, though a zip beside it is damaged",
	async (teacher) => {
		await teacher.table.getByRole("rowheader").getByRole("button").click();
		await teacher.press("receipt.txt (attempt 1)");
		await teacher.sees("I had an extension.", teacher.region(OTHERS));

		await teacher.page.getByLabel("File to grade").selectOption(ON_TIME);
		await teacher.sees(";the first", teacher.region("Program"));
		await teacher.button("streak.pep (attempt 2)").waitFor();
	},
	{ files: ATTEMPTS },
);
