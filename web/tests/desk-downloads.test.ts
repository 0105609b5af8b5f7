// What the desk asks before a download, and says after it.
import assert from "node:assert/strict";
import { deskTest, type Teacher } from "./desk/teacher";

const GRADEBOOK = `Student,ID,Section,Streak (7),Again (8),Final Score
Points Possible,,,10,20,(read only)
"Ash, Ann",101,CS1,,EX,90
"Birch, Bo",102,CS1,,,80
`;

const columns = ({ page }: Teacher) => page.getByLabel("Column to fill");

deskTest("only columns that can take scores are offered", async (teacher) => {
	await teacher.add({ "export.csv": GRADEBOOK });
	await columns(teacher).waitFor();
	assert.deepEqual(
		await columns(teacher).getByRole("option").allTextContents(),
		["Column of export.csv", "Streak (7)", "Again (8)"],
	);
});

deskTest(
	"scores that were scaled for one column do not go unasked into another",
	async (teacher) => {
		await teacher.mark("102", "4", "2");
		await teacher.add({ "export.csv": GRADEBOOK });
		await columns(teacher).selectOption("Again (8)");
		await teacher.press("Filled gradebook");
		assert.match(
			String(await teacher.fetch("Scale the scores to 20")),
			/102,CS1,,20,/,
		);

		await columns(teacher).selectOption("Streak (7)");
		await teacher.press("Filled gradebook");
		assert.match(String(await teacher.fetch("Fill it anyway")), /102,CS1,20,,/);
		await teacher.press("Filled gradebook");
		assert.match(
			String(await teacher.fetch("Scale the scores to 10")),
			/102,CS1,10,,/,
		);
	},
);

deskTest("an answer fills the column that was asked about", async (teacher) => {
	await teacher.mark("102", "4", "2");
	await teacher.add({ "export.csv": GRADEBOOK });
	await columns(teacher).selectOption("Again (8)");
	await teacher.press("Filled gradebook");
	await teacher.button("Scale the scores to 20").waitFor();
	await columns(teacher).selectOption("Streak (7)");
	assert.match(
		String(await teacher.fetch("Scale the scores to 20")),
		/102,CS1,,20,/,
	);

	await columns(teacher).selectOption("Streak (7)");
	await teacher.press("Filled gradebook");
	await teacher.button("Fill it anyway").waitFor();
	await columns(teacher).selectOption("Again (8)");
	assert.match(String(await teacher.fetch("Fill it anyway")), /102,CS1,20,,/);
});

deskTest(
	"a download that would now differ is named, after a reload and in a second tab too",
	async (teacher) => {
		await teacher.mark("101", "4", "2");
		await teacher.add({ "export.csv": GRADEBOOK });
		await columns(teacher).selectOption("Streak (7)");
		for (const button of ["Sheet of marks", "Feedback", "Filled gradebook"])
			await teacher.fetch(button);

		await teacher.page.reload();
		const other = await teacher.inAnotherTab();
		await other.mark("101", "3", "2");
		for (const tab of [teacher, other])
			await tab.sees("them: marks.csv, feedback.zip and export-filled.csv.");
		await other.fetch("Sheet of marks");
		await teacher.sees("them: feedback.zip and export-filled.csv.");

		await teacher.mark("101", "4", "2");
		await teacher.sees("downloaded it: marks.csv.");
		await teacher.fetch("Sheet of marks");
		await teacher.add({ "export.csv": GRADEBOOK.replace(",80", ",85") });
		await teacher.sees("downloaded it: export-filled.csv.");
	},
);

deskTest(
	"the list under the downloads is hidden with the names",
	async (teacher) => {
		await teacher.fetch("Feedback");
		const name = teacher.region("Download").getByText("daledi");
		await name.waitFor();
		await teacher.page.getByLabel("Hide names").check();
		await teacher.sees("untick Hide names");
		assert.equal(await name.count(), 0);
	},
);
