// What the desk does while the teacher still looks for the files. The cores are stand-ins.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { StartCore } from "../src/core/connection";
import { withHeadStart } from "../src/core/headStart";
import type { FromWorker } from "../src/core/host";
import { rehearse } from "../src/desk/rehearsal";

const ANSWER: FromWorker = { from: "desk", text: '{"ask":"rehearse"}' };
const CRASH: FromWorker = { from: "crash", text: "out of memory" };

/** Each core gives `reply` to whatever it is sent. */
function standIns(reply = ANSWER) {
	const cores: { asked: number; isEnded: boolean; crash(): void }[] = [];
	const startCore: StartCore = (receive) => {
		const core = { asked: 0, isEnded: false, crash: () => receive(CRASH) };
		cores.push(core);
		return {
			send() {
				core.asked++;
				queueMicrotask(() => receive(reply));
			},
			end() {
				core.isEnded = true;
			},
		};
	};
	return { cores, startCore };
}

function ask(startCore: StartCore): Promise<FromWorker> {
	return new Promise((resolve) =>
		startCore(resolve).send({ to: "desk", text: "" }),
	);
}

test("each core with a head start is handed out once, and then new ones", async () => {
	const { cores, startCore } = standIns();
	const start = withHeadStart(startCore, 2);
	assert.equal(cores.length, 2);

	for (let turn = 0; turn < 3; turn++) assert.equal(await ask(start), ANSWER);
	assert.deepEqual(
		cores.map(({ asked }) => asked),
		[1, 1, 1],
	);
});

test("a core that crashed while it waited is not handed out", async () => {
	const { cores, startCore } = standIns();
	const start = withHeadStart(startCore, 1);
	cores[0]?.crash();

	assert.equal(await ask(start), ANSWER);
	assert.deepEqual(
		cores.map(({ asked, isEnded }) => [asked, isEnded]),
		[
			[0, true],
			[1, false],
		],
	);
});

test("a rehearsal gives way to real work, ends by itself, and fails in silence", async () => {
	async function rounds(idleFor: number, reply = ANSWER) {
		const { cores, startCore } = standIns(reply);
		await rehearse(startCore, () => (cores[0]?.asked ?? 0) < idleFor);
		assert.ok(cores[0]?.isEnded);
		return cores[0].asked;
	}

	assert.equal(await rounds(2), 2);
	assert.ok((await rounds(1000)) < 1000);
	assert.equal(await rounds(1000, CRASH), 1);
});
