// What is added, refused or stopped while a grading is under way.
import assert from "node:assert/strict";
import { CLASS, GRADEBOOK, SPECIFICATION } from "./desk/class";
import { deskTest, Teacher } from "./desk/teacher";
import { pageTest } from "./suite";

/** Keeps the students' tests waiting until `release()`, so that a grading stays under way. */
const HOLDING_RUNS = `{
	const post = Worker.prototype.postMessage;
	const held = [];
	Worker.prototype.postMessage = function (message) {
		const isRun = message.to === "desk" && message.text.includes('"ask":"help"');
		if (isRun) held.push(() => post.call(this, message));
		else post.call(this, message);
	};
	window.release = () => {
		Worker.prototype.postMessage = post;
		for (const send of held) send();
	};
	0;
}`;

/** Nobody passes the case "short" under it, which is worth 1. */
const STRICTER = { "streak.toml": SPECIFICATION.replace("2 3", "2 4") };
const OVERRIDING = "student,Style,Comments,override\n101,,,3\n";

deskTest(
	"what is added or set while a class is graded again is all kept",
	async (teacher) => {
		const { page } = teacher;
		await teacher.mark("103", "4", "2");
		await page.evaluate(HOLDING_RUNS);
		await teacher.add(STRICTER);
		await teacher.button("Stop").waitFor();

		await teacher.enter("Scale scores to", "20");
		await teacher.add({ "export.csv": GRADEBOOK });
		await teacher.button("Filled gradebook").waitFor();
		await page.evaluate("release()");
		await teacher.hasScore("103", "12");

		await teacher.button("Stop").waitFor({ state: "detached" });
		await teacher.button("Filled gradebook").waitFor();
	},
);

deskTest(
	"settings that are refused during a grading end neither it nor the sheet that came with it",
	async (teacher) => {
		await teacher.mark("103", "4", "2");
		await teacher.page.evaluate(HOLDING_RUNS);
		await teacher.add({ ...STRICTER, "marks.csv": OVERRIDING });
		await teacher.button("Stop").waitFor();

		await teacher.enter("Scale scores to", "many");
		await teacher.enter("Pattern for students", "(");
		await teacher.page
			.getByRole("alert")
			.getByText(/above 0|not valid/)
			.waitFor();
		await teacher.page.evaluate("release()");
		await teacher.hasScore("103", "6");
		await teacher.hasScore("101", "3");
	},
);

deskTest(
	"a sheet is read though a later change takes its grading over",
	async (teacher) => {
		await teacher.page.evaluate(HOLDING_RUNS);
		await teacher.add({ ...STRICTER, "marks.csv": OVERRIDING });
		await teacher.button("Stop").waitFor();

		await teacher.enter("Scale scores to", "20");
		await teacher.page.evaluate("release()");
		await teacher.hasScore("101", "6");
	},
);

pageTest(
	"a sheet waits through Stop for the first grading",
	async ({ page }) => {
		const teacher = new Teacher(page);
		await teacher.enterDesk();
		await page.evaluate(HOLDING_RUNS);
		await teacher.add({ ...CLASS, "marks.csv": OVERRIDING });
		await teacher.press("Stop");
		await teacher.sees("will be read once the class has been graded");

		await page.evaluate("release()");
		await teacher.press("Grade");
		await teacher.hasScore("101", "3");
	},
);

/** Keeps each opening of a class waiting in `openings`, where a call lets it be answered. */
const HOLDING_OPENINGS = `{
	const post = Worker.prototype.postMessage;
	window.openings = [];
	Worker.prototype.postMessage = function (message) {
		const isOpening = message.to === "desk" && message.text.includes('"ask":"open"');
		if (!isOpening || openings.length === 2) return post.call(this, message);
		openings.push(() => new Promise((answered) => {
			this.addEventListener("message", () => setTimeout(answered));
			post.call(this, message);
		}));
	};
	0;
}`;

deskTest(
	"a refusal that comes after the file that was lacking costs no file",
	async (teacher) => {
		const { page } = teacher;
		await page.evaluate(HOLDING_OPENINGS);
		const needy = `starter = "start.pep"\n${STRICTER["streak.toml"]}`;
		await teacher.add({ "streak.toml": needy });
		await page.waitForFunction("openings.length === 1");
		await teacher.add({ "start.pep": "STOP\n.END\n" });
		await page.waitForFunction("openings.length === 2");
		await page.evaluate("openings[0]().then(openings[1])");
		await teacher.button("Stop").waitFor({ state: "detached" });
		assert.equal(await teacher.alert.count(), 0);

		await teacher.mark("103", "4", "2");
		await teacher.hasScore("103", "6");
		await teacher.add({ "streak.toml": needy.replace("2 4", "2 3") });
		await teacher.hasScore("103", "7");
	},
);

deskTest("a specification that was stopped stays out", async (teacher) => {
	await teacher.mark("103", "4", "2");
	await teacher.page.evaluate(HOLDING_RUNS);
	await teacher.add(STRICTER);
	await teacher.press("Stop");
	await teacher.button("Stop").waitFor({ state: "detached" });

	await teacher.add({ "notes.txt": "any file" });
	await teacher.button("Stop").waitFor();
	await teacher.page.evaluate("release()");
	await teacher.button("Stop").waitFor({ state: "detached" });
	await teacher.hasScore("103", "7");
});
