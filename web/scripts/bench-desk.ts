// The desk's speed against the command's, on one class and in one run. After `web/build` and
// `cargo build --release`: `PEP9_COMMAND=$PWD/../target/release/pep9 npx tsx scripts/bench-desk.ts`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { launchBrowser, PAGE, ROOT, Student } from "../tests/browser";
import { type Folder, zip } from "../tests/desk/class";

const STUDENTS = Number(process.env.PEP9_STUDENTS ?? 300);
const ROUNDS = Number(process.env.PEP9_ROUNDS ?? 5);
const COMMAND =
	process.env.PEP9_COMMAND ?? assert.fail("set PEP9_COMMAND to the built pep9");
const CASES = 10;
/** Nobody finds and chooses three files sooner. The desk gets ready meanwhile. */
const CHOOSING_MS = 2000;

/** Every third student has a wrong word, and so gets diffs and a second run under the checks. */
function madeUpClass(): Folder {
	const hanoi = readFileSync(new URL("asm/hanoi.pep", ROOT), "utf8");
	const members: Folder = {};
	for (let id = 1; id <= STUDENTS; id++) {
		members[`student_${id}_${id}_hanoi.pep`] =
			id % 3 === 0 ? hanoi.replace("After move", "after move") : hanoi;
	}

	const cases = Array.from(
		{ length: CASES },
		(_, after) => `[[case]]\ninput = '3 1 3 y ${after}'\n`,
	);
	return {
		"class.zip": zip(members),
		"lab.toml": `reference = 'hanoi.pep'\n${cases.join("")}`,
		"hanoi.pep": hanoi,
	};
}

/** The page prepares the feedback as it grades, so the command writes it too. */
function inCommand(folder: string): number {
	const words =
		"grade lab.toml class.zip --csv marks.csv --feedback feedback.zip";
	const start = performance.now();
	execFileSync(COMMAND, words.split(" "), { cwd: folder, stdio: "ignore" });
	return performance.now() - start;
}

interface Timing {
	/** From the choice of files until the table is laid out. */
	ms: number;
	/** The longest time in which the page could take no key, until the table has all its rows. */
	pause: number;
}

const STOPWATCH = `
	window.timing = new Promise((resolve) => {
		const click = HTMLInputElement.prototype.click;
		HTMLInputElement.prototype.click = function () {
			this.addEventListener("input", begin);
			click.call(this);
		};

		function begin() {
			const start = performance.now();
			let [last, pause, ms] = [start, 0, 0];
			const ticking = setInterval(() => {
				const rows = document.querySelector(".desk-table tbody")?.rows.length ?? 0;
				document.body.offsetHeight;
				const now = performance.now();
				pause = Math.max(pause, now - last);
				last = now;
				if (rows > 0) ms ||= now - start;
				if (rows < ${STUDENTS}) return;
				clearInterval(ticking);
				resolve({ ms, pause });
			}, 4);
		}
	});`;

const browser = await launchBrowser();

/** Each round has a new page, as a teacher's evening does. */
async function inPage(
	folder: string,
	names: string[],
	choosingMs: number,
): Promise<Timing> {
	const teacher = await Student.arrive(browser);
	const { page } = teacher;
	await page.addInitScript(STOPWATCH);
	await page.goto(PAGE);
	await teacher.menu("File", "Grade a class");

	const chooser = page.waitForEvent("filechooser");
	await teacher.press("Choose files");
	await page.waitForTimeout(choosingMs);
	await (await chooser).setFiles(names.map((name) => join(folder, name)));
	const timing = await page.evaluate<Timing>("window.timing");

	// A refusal or a wrong grade must not pass for a fast run.
	const download = page.waitForEvent("download");
	await teacher.press("Sheet of marks");
	const sheet = readFileSync(await (await download).path());
	assert.deepEqual(sheet, readFileSync(join(folder, "marks.csv")));
	await page.context().close();
	return timing;
}

const median = (all: number[]): number =>
	all.toSorted((one, other) => one - other)[all.length >> 1] ?? 0;

const folder = mkdtempSync(join(tmpdir(), "pep9-desk-"));
const files = madeUpClass();
for (const [name, contents] of Object.entries(files))
	writeFileSync(join(folder, name), contents);

const ofCommand: number[] = [];
const ofPage: Timing[] = [];
const ofColdPage: Timing[] = [];
try {
	for (let round = 0; round < ROUNDS; round++) {
		ofCommand.push(inCommand(folder));
		ofPage.push(await inPage(folder, Object.keys(files), CHOOSING_MS));
		ofColdPage.push(await inPage(folder, Object.keys(files), 0));
	}
} finally {
	await browser.close();
	rmSync(folder, { recursive: true });
}

const commandMs = median(ofCommand);

function report(title: string, timings: Timing[]): void {
	const pageMs = median(timings.map(({ ms }) => ms));
	const pauseMs = Math.max(...timings.map(({ pause }) => pause));
	const ratio = (pageMs / commandMs).toFixed(2);
	console.log(
		`${title}: ${pageMs.toFixed(0)} ms, ${ratio} times the command, longest pause ${pauseMs.toFixed(0)} ms`,
	);
}

console.log(
	`${STUDENTS} students, ${CASES} cases, ${availableParallelism()} cores, median of ${ROUNDS}`,
);
console.log(`command: ${commandMs.toFixed(0)} ms`);
report(`page, files chosen in ${CHOOSING_MS} ms`, ofPage);
report("page, files given at once", ofColdPage);
