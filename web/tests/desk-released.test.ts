// What earlier releases stored, and what a spreadsheet saved, opens whole at the desk.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { ROOT } from "./browser";
import { PARTS, released, releasedClass } from "./desk/class";
import { deskTest, Teacher } from "./desk/teacher";
import { fixture, pageTest } from "./suite";

deskTest(
	"a sheet that ends at the note opens",
	async (teacher) => {
		const scores = { 101: "5.5", 102: "1.5", 104: "4.5", 105: "3.5" };
		for (const [id, score] of Object.entries(scores))
			await teacher.hasScore(id, score);
		assert.equal(await teacher.alert.count(), 0);
	},
	{ files: releasedClass("twice.toml", "marks-1.csv") },
);

const GERMAN = readFileSync(new URL("fixtures/spreadsheets/german.csv", ROOT));

deskTest(
	"a sheet with every column comes back as it was, through LibreOffice too",
	async (teacher) => {
		await teacher.hasScore("102", "3");
		assert.equal(await teacher.alert.count(), 0);
		assert.deepEqual(
			await teacher.fetch("Sheet of marks"),
			released("marks-2.csv"),
		);

		await teacher.add({ "marks-2.csv": released("marks-2.csv") });
		await teacher.sees("Students with new marks from marks-2.csv: 0");
		assert.equal(await teacher.alert.count(), 0);
	},
	{ files: { ...PARTS, "german.csv": GERMAN } },
);

/** The fixture has all of `localStorage`, and the record in IndexedDB with its bytes in base 64. */
const RESTORE = `(async () => {
	const withBytes = (key, value) =>
		key === "bytes" ? Uint8Array.from(atob(value), (it) => it.charCodeAt(0)) : value;
	const { id, items, files } = JSON.parse(${JSON.stringify(fixture("web/tests/released/desk-class-1.json"))}, withBytes);
	for (const [key, value] of Object.entries(items)) localStorage.setItem(key, value);

	const opening = indexedDB.open("pep9-desk", 1);
	opening.onupgradeneeded = () => opening.result.createObjectStore("files").put(files, id);
	await new Promise((resolve) => { opening.onsuccess = resolve; });
})()`;

pageTest(
	"a class that version 1 stored opens with its files, marks and settings",
	async ({ page }) => {
		await page.evaluate(RESTORE);
		const teacher = new Teacher(page);
		await teacher.enterDesk();

		assert.deepEqual(
			await teacher.fetch("Sheet of marks"),
			released("marks-2.csv"),
		);
		assert.match(
			(await teacher.fetch("Filled gradebook")).toString(),
			/,101,10\n.*,102,3\n/,
		);
	},
);
