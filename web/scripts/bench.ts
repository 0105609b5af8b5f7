// The page's speed: `npx tsx scripts/bench.ts`, after `web/build` and `cargo build --release`.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launchBrowser, PAGE, Student } from "../tests/browser";

const FRAME_MS = 16;
const FIFTEEN_DISCS = "15 1 3 y -1\n";
const ROUNDS_WITHIN_A_FRAME = 500;
/** During these the browser is still compiling. They count too, and have a row of their own. */
const FIRST_ROUNDS = 50;
/** About the pace of a key that is held down. */
const BETWEEN_KEYS_MS = 30;

type Measure = () => Promise<number>;

async function sample(count: number, measure: Measure): Promise<number[]> {
	const times: number[] = [];
	while (times.length < count) times.push(await measure());
	return times;
}

function percentile(times: number[], percent: number): number {
	const sorted = times.toSorted((one, other) => one - other);
	return sorted[Math.floor((times.length * percent) / 100)] ?? 0;
}

async function median(count: number, measure: Measure): Promise<number> {
	return percentile(await sample(count, measure), 50);
}

/** For what a user does again and again, the slow times are the ones that are felt. */
async function frameRows(name: string, measure: Measure): Promise<void> {
	const times = await sample(ROUNDS_WITHIN_A_FRAME, measure);
	row(`${name}, median`, percentile(times, 50), FRAME_MS);
	row(`${name}, 19 in 20`, percentile(times, 95), FRAME_MS);
	const first = times.slice(0, FIRST_ROUNDS);
	row(`  of the first ${FIRST_ROUNDS}`, percentile(first, 95), FRAME_MS);
}

function row(name: string, ms: number, limit: number): void {
	console.log(
		`${name.padEnd(32)}${ms.toFixed(1).padStart(8)} ms ${(ms / limit).toFixed(2)} of ${limit.toFixed(0)} ms`,
	);
}

const browser = await launchBrowser();
const student = await Student.arrive(browser);

/** From `act` until `isDone` holds and the page has been laid out again. */
const timed = (act: string, isDone: string): Promise<number> =>
	student.page.evaluate(`new Promise((resolve) => {
    const text = (selector) => document.querySelector(selector)?.textContent;
    const key = (key) => dispatchEvent(new KeyboardEvent("keydown", { key }));
    const [before, start] = [text(".count"), performance.now()];
    const watcher = new MutationObserver(() => {
      if (!(${isDone})) return;
      watcher.disconnect();
      document.body.offsetHeight;
      resolve(performance.now() - start);
    });
    watcher.observe(document.body, { subtree: true, childList: true, characterData: true });
    ${act};
  })`);

async function timedKey(act: string, isDone: string): Promise<number> {
	await student.page.waitForTimeout(BETWEEN_KEYS_MS);
	return timed(act, isDone);
}

async function open(): Promise<number> {
	const { page } = await Student.arrive(browser);
	await page.addInitScript(
		`addEventListener("focusin", () => { window.ready ??= performance.now() })`,
	);
	await page.goto(PAGE);
	const ms = await page.evaluate<number>("window.ready");
	await page.context().close();
	return ms;
}

// A key that mends an error is not debounced.
async function mend(): Promise<number> {
	await student.page.keyboard.type("?");
	await student.page.locator(".problems").waitFor();
	return timedKey(
		`document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "Backspace" }))`,
		`!text(".problems")`,
	);
}

async function runNatively(): Promise<number> {
	const folder = mkdtempSync(join(tmpdir(), "pep9-"));
	writeFileSync(join(folder, "in"), FIFTEEN_DISCS);
	const start = performance.now();
	execFileSync(
		"../target/release/pep9",
		["debug", "../asm/hanoi.pep", "--input", join(folder, "in")],
		{
			input: "continue\n",
			maxBuffer: 1 << 24,
		},
	);
	const ms = performance.now() - start;
	rmSync(folder, { recursive: true });
	return ms;
}

async function runInPage(): Promise<number> {
	await student.press("Restart");
	await student.sees("step 0 of 0");
	return timed(`key("F5")`, `text("output") === "Finished"`);
}

row("open", await median(5, open), 1000);
await student.page.goto(PAGE);
await student.goTo("BR      main");
await frameRows("key to diagnostics", mend);
await student.field("Prepared input").fill(FIFTEEN_DISCS);
const native = await median(5, runNatively);
row(
	`15 discs (native ${native.toFixed(0)} ms)`,
	await median(5, runInPage),
	Math.max(1000, 3 * native),
);
await student.page.getByRole("slider").fill("2000000");
await student.sees("step 2,000,000");
const hasMoved = `text(".count") !== before`;
await frameRows("step", () => timedKey(`key("F11")`, hasMoved));
await frameRows("step back", () => timedKey(`key("F7")`, hasMoved));
await browser.close();
