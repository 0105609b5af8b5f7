// A teacher's typed work is never lost.
import assert from "node:assert/strict";
import {
	CLASS,
	command,
	MEMBERS,
	SPECIFICATION,
	solution,
	zip,
} from "./desk/class";
import { deskTest, type Teacher } from "./desk/teacher";
import { fixture } from "./suite";

const storedKeys = ({ page }: Teacher) =>
	page.evaluate<string[]>(
		"Object.keys(localStorage).filter((key) => key.startsWith('pep9.desk'))",
	);

/** As a browser does when it has no room, for as long as `isFull` is set. */
const FULL_STORAGE = `
	const setItem = Storage.prototype.setItem;
	Storage.prototype.setItem = function (key, value) {
		if (window.isFull) throw new DOMException("full", "QuotaExceededError");
		setItem.call(this, key, value);
	};`;

deskTest(
	"a reload brings back the class, and a mark that was not yet entered",
	async (teacher) => {
		await teacher.read("101");
		await teacher.type("3");
		await teacher.page.keyboard.type("1");
		await teacher.page.reload();
		await teacher.hasScore("101", "8");
	},
);

deskTest("a mark outlives a crash of its tab", async (teacher) => {
	await teacher.read("101");
	await teacher.type("3");
	await teacher.page.keyboard.type("1");

	const { page } = teacher;
	const crashed = page.waitForEvent("crash");
	const tools = await page.context().newCDPSession(page);
	// The tab is gone before it can answer.
	tools.send("Page.crash").catch(() => {});
	await crashed;
	await (await teacher.inAnotherTab()).hasScore("101", "8");
});

deskTest(
	"two tabs follow each other, and forgetting ends the class in both",
	async (teacher) => {
		const other = await teacher.inAnotherTab();
		await teacher.read("101");
		await other.read("101");
		await teacher.field("Style").fill("3");
		await other.page.waitForFunction(
			() => document.querySelector<HTMLInputElement>(".points")?.value === "3",
		);
		await other.field("Comments").fill("2");
		await other.page.keyboard.press("Escape");
		await teacher.press(/^Class/);
		await teacher.hasScore("101", "9");

		await teacher.add({
			"streak.toml": SPECIFICATION.replace("points = 3", "points = 13"),
		});
		await other.hasScore("101", "19");

		await teacher.press("Forget this class", "Forget it");
		await other.sees("forgotten in another tab");
		await teacher.sees("The class is forgotten");
		assert.deepEqual(await storedKeys(teacher), []);
		const countFiles = `new Promise((resolve) => {
		indexedDB.open("pep9-desk").onsuccess = ({ target }) => {
			target.result.transaction("files").objectStore("files").count().onsuccess = ({ target }) => resolve(target.result);
		};
	})`;
		assert.equal(await teacher.page.evaluate(countFiles), 0);
	},
);

deskTest(
	"with full storage the teacher is told, the sheet has the marks, and they are saved later",
	async (teacher) => {
		await teacher.page.evaluate("window.isFull = true");
		await teacher.mark("101", "3", "1");
		await teacher.sees("only in this tab", teacher.alert);
		assert.match(
			(await teacher.fetch("Sheet of marks")).toString(),
			/\n101,.*,8,10,1,3,3,1,/,
		);
		await teacher.page
			.getByLabel("Class", { exact: true })
			.selectOption("A new class");
		await teacher.sees("Download the sheet, then forget", teacher.alert);

		await teacher.page.evaluate("window.isFull = false");
		await teacher.mark("102", "0", "0");
		await teacher.page.reload();
		await teacher.hasScore("101", "8");
	},
	{ before: FULL_STORAGE },
);

deskTest(
	"marks outlive a changed, a broken and an unfinished specification",
	async (teacher) => {
		await teacher.mark("101", "3", "1");
		await teacher.add({ "streak.toml": "[[case]" });
		await teacher.sees("streak.toml:1", teacher.alert);
		await teacher.hasScore("101", "8");

		await teacher.add({
			"streak.toml": SPECIFICATION.replace(
				'output = "2 3"',
				'output-file = "out/short.txt"',
			),
		});
		await teacher.sees("add short.txt too", teacher.alert);
		await teacher.add({ "short.txt": "2 4" });
		await teacher.hasScore("101", "7");
		await teacher.sees("101", teacher.region("Changed by the last grading"));

		await teacher.add({
			"streak.toml": SPECIFICATION.replace("Style", "Layout"),
		});
		await teacher.sees("The specification has no Style");
		assert.match(
			(await teacher.fetch("Sheet of marks")).toString(),
			/,digest,Style\n101,.*,3\n/,
		);
		await teacher.press("Use them for Layout");
		await teacher.hasScore("101", "8");
	},
);

deskTest(
	"a damaged or oversized zip gets the command's refusal, and all stays",
	async (teacher) => {
		await teacher.mark("101", "3", "1");
		const many = Object.fromEntries(
			Array.from({ length: 600 }, (_, at) => [`s${at}.pep`, "x"]),
		);
		for (const bad of [zip(MEMBERS).subarray(0, 900), zip(many, 8_000_000)]) {
			const { errors } = command(
				{ ...CLASS, "bad.zip": bad },
				"grade streak.toml bad.zip",
			);
			const [refusal] =
				/cannot read bad\.zip: .*/.exec(errors) ?? assert.fail(errors);
			await teacher.add({ "bad.zip": bad });
			await teacher.sees(refusal, teacher.alert);
		}

		await teacher.page.reload();
		await teacher.hasScore("101", "8");
	},
);

deskTest(
	"another class of the same students starts without marks, and the first keeps its own",
	async (teacher) => {
		await teacher.mark("101", "3", "1");
		await teacher.add({
			"week2.zip": zip(MEMBERS),
			"week2.toml": SPECIFICATION,
		});
		await teacher.press("Start another class");
		await teacher.sees("week2.toml", teacher.region("Files and settings"));
		await teacher.sees("0 of 5 have a score");

		await teacher.page
			.getByLabel("Class", { exact: true })
			.selectOption({ index: 1 });
		await teacher.hasScore("101", "8");
	},
);

deskTest(
	"a sheet from a spreadsheet fills what is empty, and replaces nothing unasked",
	async (teacher) => {
		await teacher.mark("101", "3", "1");
		const sheet =
			"student;max_score;short;Style;Comments;note;Lab\r\n101;10;1;2;;;\r\n102;10;1;1,5;2;was ill;B\r\n";
		await teacher.add({
			"marks.csv": Buffer.from(`\ufeff${sheet}`, "utf16le"),
		});
		await teacher.hasScore("102", "7.5");
		await teacher.sees("Style of 101 (3 here, 2 there)", teacher.alert);
		await teacher.hasScore("101", "8");

		await teacher.press("Take the sheet's");
		await teacher.hasScore("101", "7");
		assert.match(
			(await teacher.fetch("Sheet of marks")).toString(),
			/\n102,.*,was ill,.*,B\n/,
		);
	},
);

deskTest(
	"a sheet's own columns keep their order, and what is not used of it is named",
	async (teacher) => {
		const sheet = `student,score,Style,Comments,override,Week,Lab,Week,Extra
101,,3,1,,,B,2,1
102,9,0,0,,7,A,,
`;
		await teacher.add({ "marks.csv": sheet });
		await teacher.sees(
			"102 (birchbo): the marks sheet's score is not used",
			teacher.alert,
		);
		await teacher.page.reload();
		assert.match(
			(await teacher.fetch("Sheet of marks")).toString(),
			/,digest,Week,Lab,Week,Extra\n101,.*,,B,2,1\n102,.*,7,A,,\n/,
		);

		await teacher.add({
			"streak.toml": `${SPECIFICATION}[[manual]]\nname = "Extra"\npoints = 1\n`,
		});
		await teacher.hasScore("101", "9");
		assert.match(
			(await teacher.fetch("Sheet of marks")).toString(),
			/,Comments,Extra,note,.*,digest,Week,Lab,Week\n/,
		);
	},
);

deskTest(
	"version 1 of the stored marks opens, and a newer one is never written over",
	async (teacher) => {
		const [settingsKey = ""] = await storedKeys(teacher);
		const keyOf = (id: string) => settingsKey.replace(/class$/, `marks.${id}`);
		const first = fixture("web/tests/released/desk-marks-1.json");
		const newer = first.replace(/"version": ?1/, '"version": 99');
		const entries = [
			[keyOf("101"), first],
			[keyOf("102"), newer],
		];
		await teacher.page.evaluate(
			`for (const entry of ${JSON.stringify(entries)}) localStorage.setItem(...entry)`,
		);

		await teacher.page.reload();
		await teacher.hasScore("101", "7.5");
		await teacher.mark("102", "1", "1");
		await teacher.sees("newer version of this page", teacher.alert);
		assert.equal(
			await teacher.page.evaluate(
				(key) => localStorage.getItem(key),
				keyOf("102"),
			),
			newer,
		);
	},
);

deskTest(
	"later work replaces a program, and its marks stay and say so",
	async (teacher) => {
		await teacher.mark("103", "3", "1");
		await teacher.hasScore("103", "5");
		const late = zip({ "cedarcy_103_9103_streak.pep": solution("nested") });
		await teacher.add({ "late.zip": late });
		await teacher.press("Later work");
		await teacher.hasScore("103", "8");
		await teacher.sees(
			"from 5 to 8",
			teacher.region("Changed by the last grading"),
		);

		const sheet = await teacher.fetch("Sheet of marks");
		const { files } = command(
			{ ...CLASS, "late.zip": late, "marks.csv": sheet },
			"grade streak.toml submissions.zip late.zip --marks marks.csv --csv again.csv --similar similar.csv",
			["again.csv", "similar.csv"],
		);
		assert.deepEqual([sheet, await teacher.fetch("Download the list")], files);

		await teacher.read("103");
		await teacher.press("The marks still hold");
		await teacher.button("The marks still hold").waitFor({ state: "detached" });
	},
);

deskTest(
	"the file that was chosen among several is graded, after a reload too",
	async (teacher) => {
		const second = { "cedarcy_103_9004_final.pep": solution("nested") };
		await teacher.add({ "again.zip": zip({ ...MEMBERS, ...second }) });
		await teacher.press("The same class, downloaded again");
		await teacher.sees(
			"several files could be the program",
			teacher.row("103"),
		);

		await teacher.read("103");
		await teacher.page.getByLabel("File to grade").selectOption("final.pep");
		await teacher.field("Style").fill("1");
		await teacher.field("Comments").fill("1");
		await teacher.page.reload();
		await teacher.hasScore("103", "6");
	},
);

/** Counts the requests that run students' tests. */
const COUNTING_RUNS = `
	window.runs = 0;
	const post = Worker.prototype.postMessage;
	Worker.prototype.postMessage = function (message) {
		if (message.to === "desk" && message.text.includes('"ask":"help"')) window.runs++;
		post.call(this, message);
	};`;

deskTest(
	"a reload takes the kept results, but not those of other files or another build",
	async (teacher) => {
		const { page } = teacher;
		await teacher.mark("103", "4", "2");
		await page.addInitScript(COUNTING_RUNS);
		await page.reload();
		await teacher.hasScore("103", "7");
		assert.equal(await page.evaluate("runs"), 0);
		await teacher.agreesWithCommand(CLASS, "grade streak.toml submissions.zip");

		// The two specifications have one name and one length.
		await teacher.add({ "streak.toml": SPECIFICATION.replace("2 3", "2 4") });
		await teacher.hasScore("103", "6");

		await page.addInitScript(
			`Object.defineProperty(HTMLScriptElement.prototype, "dataset", { value: { digest: "newer" } })`,
		);
		await page.reload();
		await teacher.hasScore("103", "6");
		assert.notEqual(await page.evaluate("runs"), 0);
	},
);
