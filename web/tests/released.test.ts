// What the page of format version 2 stored: an exercise with its settings and its kept tests.
import assert from "node:assert/strict";
import { PAGE, type Student } from "./browser";
import { fixture, pageTest } from "./suite";

const released = (name: string) => fixture(`web/tests/released/${name}`);

/** A later version may add fields, and must keep these. */
async function hasAllOfIt(student: Student) {
	await student.tab("more.toml").waitFor();
	const { files } = JSON.parse(await student.download("Export all files"));
	for (const old of JSON.parse(released("files-2.json")).files) {
		const now = files.find(({ name }: typeof old) => name === old.name);
		// A link ties a specification to the program that it came with.
		const belongsTo = old.belongsTo || now.belongsTo;
		assert.deepEqual({ ...now, ...old, belongsTo }, now, old.name);
	}

	await student.tab("more.pep").click();
	await student.press("Run tests");
	await student.sees("more.pep scores 2 of 2");
	await student.press("Run");
	await student.sees(/^41\s*42 é$/, student.terminal);
}

pageTest("version 2 opens whole as a link", async (student) => {
	await student.page.goto(PAGE + released("link-2.txt").trim());
	await hasAllOfIt(student);
});

pageTest("version 2 opens whole as an export", async (student) => {
	await student.choose("pep9-files.json", released("files-2.json"));
	await hasAllOfIt(student);
});

pageTest("version 2 opens whole from storage", async (student) => {
	const items = released("storage-2.json");
	await student.page.evaluate(`Object.assign(localStorage, ${items}); 0`);
	await student.page.reload();
	await hasAllOfIt(student);
});
