// The desk keeps the teacher's cursor and place, and says what it is showing.
import assert from "node:assert/strict";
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
