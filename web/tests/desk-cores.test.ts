// How many cores grade a class. The workers are stand-ins, and the clock is the test's own.
import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { setImmediate as settle } from "node:timers/promises";
import type { DeskRequest } from "../generated/DeskRequest";
import { Examining } from "../src/desk/examining";
import type { DeskLink } from "../src/desk/link";

const TICK_MS = 10;
const SPARE_CORES = 3;

function worker(msForEach: number, students: number): DeskLink {
	function ask(request: DeskRequest): Promise<unknown> {
		// The last request is for the whole class, of which nobody is left.
		const isWork = "count" in request && request.count < students;
		const ms = isWork ? request.count * msForEach : 0;
		return new Promise((resolve) => setTimeout(resolve, ms));
	}
	const closed = new Promise(() => {});
	return { ask, closed, close: () => {} } as unknown as DeskLink;
}

async function grade(
	{ mock }: TestContext,
	students: number,
	msForEach: number,
): Promise<{ helpers: number; ms: number }> {
	mock.timers.enable({ apis: ["setTimeout"] });
	let helpers = 0;
	function start() {
		helpers++;
		return { link: worker(msForEach, students), ready: Promise.resolve() };
	}

	let isDone = false;
	new Examining(worker(msForEach, students), students, () => {})
		.run({ most: SPARE_CORES, start })
		.then(() => {
			isDone = true;
		});

	let ms = 0;
	for (; !isDone; ms += TICK_MS) {
		mock.timers.tick(TICK_MS);
		await settle();
	}
	// Nothing may start once the class is graded.
	mock.timers.runAll();
	return { helpers, ms };
}

test("a small class with slow tests is graded on every core", async (context) => {
	const { helpers, ms } = await grade(context, 30, 2000);
	assert.equal(helpers, SPARE_CORES);
	assert.ok(ms < 20_000, `it took ${ms} ms, of 60,000 on one core`);
});

test("a small class with quick tests starts no further worker", async (context) => {
	const { helpers } = await grade(context, 30, 5);
	assert.equal(helpers, 0);
});
