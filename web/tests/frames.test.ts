// Renumbering a frame, and writing its trace tags.
import assert from "node:assert/strict";
import { lines, type Student } from "./browser";
import { pageTest } from "./suite";

/** `f` has just been given the local `k`, in its tags alone. */
const GROWN = lines(
	"CALL f / STOP / sum: .EQUATE 0 ;#2d / k: .EQUATE 0 ;#2d / f: SUBSP 2,i ;push #sum #k / " +
		"LDWA 7,i / STWA sum,s / LDWA 9,i / STWA k,s / DECO sum,s / ADDSP 2,i ;pop #sum / RET / .END",
);

const textOf = (student: Student) => student.download("Download source");

pageTest(
	"a frame is renumbered from any of its lines, as one undo",
	async (student) => {
		await student.open("p.pep", GROWN);
		await student.goTo("DECO");
		await student.menu("Edit", "Renumber the frame");
		await student.sees("Changed 3 lines.");
		await student.press("Run");
		await student.sees(/^7$/, student.terminal);

		await student.menu("Edit", "Renumber the frame");
		await student.sees("agree with its trace tags already");
		await student.menu("Edit", "Undo");
		assert.equal(await textOf(student), GROWN);
	},
);

pageTest(
	"tags that disagree with their SUBSP have renumbering as a fix",
	async (student) => {
		await student.open("p.pep", GROWN);
		await student.press("Renumber the frame of f from its trace tags");
		await student.sees(/ADDSP 4,i +;pop #k #sum/, student.source);
	},
);

pageTest(
	"a frame that cannot be renumbered stays, and the reason names the line",
	async (student) => {
		const bare = GROWN.replace("DECO sum,s", "DECO 0,s");
		await student.open("p.pep", bare);
		await student.goTo("DECO");
		await student.menu("Edit", "Renumber the frame");

		await student.sees("Nothing was changed: line 10 reaches the stack");
		assert.equal(await textOf(student), bare);
	},
);

pageTest("the missing trace tags are written, as one undo", async (student) => {
	const untagged = lines(
		"BR main / n: .EQUATE 0 / main: SUBSP 2,i / DECI n,s / DECO n,s / ADDSP 2,i / STOP / .END",
	);
	await student.open("p.pep", untagged);
	await student.menu("Edit", "Write the missing trace tags");
	await student.sees(/#2d.*push #n.*pop #n/, student.source);

	await student.menu("Edit", "Undo");
	assert.equal(await textOf(student), untagged);
});
