// The store alone, with no browser: its core runs in this process, and its storage is a map.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import type { StartCore } from "../src/core/connection";
import { host } from "../src/core/host";
import { newFile, read, write } from "../src/state/format";
import { createStore, type Store } from "../src/state/store";
import { reasonOf } from "../src/state/wording";
import { lines, ROOT } from "./browser";

const wasm = readFileSync(new URL("web/generated/core_bg.wasm", ROOT));
const compiled = new WebAssembly.Module(wasm);

const startCore: StartCore = (receive) => {
	const send = host((message) => setImmediate(receive, message), setImmediate);
	send({ to: "start", module: compiled });
	return { send, end() {} };
};

function mapStorage(): Storage {
	const items = new Map<string, string>();
	return {
		get length() {
			return items.size;
		},
		key: (index) => [...items.keys()][index] ?? null,
		getItem: (key) => items.get(key) ?? null,
		setItem: (key, value) => void items.set(key, value),
		removeItem: (key) => void items.delete(key),
		clear: () => items.clear(),
	};
}

/** Stores that share a storage are tabs that hear nothing from each other. */
function storeWith(text: string, storage = mapStorage()): Store {
	return createStore({
		startCore,
		storage: () => storage,
		persistStorage: async () => true,
		download() {},
		firstFile: { name: "p.pep", text },
	});
}

const prints = (number: number) => lines(`DECO ${number},i / STOP / .END`);
const contents = ({ files }: Store) =>
	Object.fromEntries(files.all.value.map(({ name, text }) => [name, text]));

test("a step is over before the core hears the next request", async () => {
	const { motions, run } = storeWith(prints(1));
	await motions.restart();

	let looks = 0;
	const look = run.look.bind(run);
	run.look = (more) => {
		looks++;
		return look(more);
	};
	await motions.step("stepIn");
	assert.deepEqual([run.view.value?.step, looks], [1, 1]);
});

test("the problems are those of the store's text, whatever was foreseen", async () => {
	const wrong = lines("LDWA 1 / STOP / .END");
	const { analysis, files } = storeWith(prints(1));
	async function problemsOf(text: string): Promise<number | undefined> {
		files.change(files.shown.value.id, { text });
		while (analysis.annotations.value?.file.text !== text)
			await new Promise(setImmediate);
		await new Promise(setImmediate);
		analysis.listNow();
		return analysis.findings.value?.problems.length;
	}
	assert.equal(await problemsOf(prints(1)), 0);

	analysis.foresee(wrong);
	assert.equal(await problemsOf(wrong), 1);
	assert.ok(analysis.findings.value?.problems[0]?.fixes.length);

	analysis.foresee(`;${wrong}BR nowhere`);
	assert.equal(await problemsOf(prints(2)), 0);
	analysis.foresee(prints(3));
	assert.equal(await problemsOf(wrong), 1);
});

test("two stores share nothing", async () => {
	const one = storeWith(prints(1));
	const other = storeWith(prints(2));
	await one.motions.restart();
	await one.motions.step("stepIn");

	assert.equal(one.run.view.value?.output, "1");
	assert.equal(other.run.view.value, undefined);
	assert.deepEqual(contents(other), { "p.pep": prints(2) });
});

test("a tab that slept through a rename goes on in the renamed file", () => {
	const storage = mapStorage();
	const awake = storeWith(";old", storage);
	const asleep = storeWith("", storage);

	awake.files.rename(awake.files.shown.value, "q.pep");
	asleep.files.change(asleep.files.shown.value.id, { text: ";new" });

	assert.deepEqual(contents(storeWith("", storage)), { "q.pep": ";new" });
});

test("a tab that slept through a rename and an edit keeps both versions", () => {
	const storage = mapStorage();
	const awake = storeWith(";old", storage);
	const asleep = storeWith("", storage);

	awake.files.rename(awake.files.shown.value, "q.pep");
	awake.files.change(awake.files.shown.value.id, { text: ";theirs" });
	asleep.files.change(asleep.files.shown.value.id, { text: ";ours" });

	assert.deepEqual(contents(storeWith("", storage)), {
		"q.pep": ";ours",
		"q-2.pep": ";theirs",
	});
});

test("files are saved again when another tab clears the storage", () => {
	const storage = mapStorage();
	const store = storeWith(";kept", storage);
	storage.clear();
	store.files.onChangeElsewhere(null);

	assert.deepEqual(contents(storeWith("", storage)), { "p.pep": ";kept" });
});

test("the last file comes back under its own name", () => {
	const store = storeWith(";kept");
	store.files.rename(store.files.shown.value, "untitled.pep");
	store.files.remove(store.files.shown.value);
	store.notices.all.value[0]?.action?.run();

	assert.deepEqual(contents(store), { "untitled.pep": ";kept" });
});

test("which program a specification is for is in doubt until one has been shown", async () => {
	const store = storeWith(prints(1));
	const { files, kinds, programs } = store;
	const first = files.shown.value;
	files.add(newFile("b.pep", prints(2)));
	files.add(newFile("c.pep", prints(3)));
	const specification = files.add(newFile("t.toml", ""));
	await kinds.settled();

	files.show(specification);
	assert.equal(programs.current.value?.name, "p.pep");
	files.remove(first);
	assert.deepEqual(programs.toRun.value, {
		isSure: false,
		because: "t.toml is not a program. Choose one's tab first.",
	});
});

test("with microcode shown, no other file runs in its place", async () => {
	const { files, motions, notices, run } = storeWith(prints(1));
	files.show(files.add(newFile("add.pepcpu", "")));
	await motions.start();

	assert.equal(run.view.value, undefined);
	assert.match(notices.all.value[0]?.text ?? "", /add.pepcpu is microcode/);
});

test("Run just after Step back goes on from there", async () => {
	const { motions, run } = storeWith(
		lines("NOP0 / LDBA charIn,d / STOP / .END"),
	);
	await motions.restart();
	await motions.start();
	assert.equal(run.status.value, "waiting");

	await Promise.all([motions.goBack("stepBack"), motions.start()]);
	assert.equal(run.status.value, "waiting");
});

test("version 1 migrates whole, with the modes of a renamed trap rejoined", () => {
	const released = new URL("web/tests/released/files-1.json", ROOT);
	const json = readFileSync(released, "utf8");
	const [original] = JSON.parse(json).files;
	assert.deepEqual(read(json).files, [
		{ ...original, lineEnd: "\n", belongsTo: "" },
	]);

	const split = json.replace('"DECO=SHOW"', '"NOP=MULA:i","d","s","NOP0=ASL2"');
	const { files } = read(split);
	assert.deepEqual(files[0]?.settings.traps, ["NOP=MULA:i,d,s", "NOP0=ASL2"]);
	assert.deepEqual(read(write({ files })).files, files);
});

test("damaged data of any version is refused", () => {
	const bundles = [
		{ version: 1, files: [null] },
		{ version: 1, files: [{ name: "p.pep", settings: { traps: [1] } }] },
		{ version: 2, files: [{ ...newFile("p.pep", ""), lineEnd: "x" }] },
		{ version: 0, files: [newFile("p.pep", "")] },
		{ version: "2", files: [newFile("p.pep", "")] },
	];
	for (const bundle of bundles) {
		const json = JSON.stringify({ format: "pep9-files", ...bundle });
		assert.throws(() => read(json), /it is damaged/, json);
	}
});

test("the core's advice is given without commands or flags", async () => {
	const system = readFileSync(new URL("asm/os.pep", ROOT), "utf8");
	const cases = [
		{ text: system, advice: "choose it in that program's Settings" },
		{ text: "38 00 07 00 zz\n", advice: "end the file's name with `.pepo`" },
		{
			text: "MULA 1,i\n.END",
			system,
			advice: "under Renamed traps: `NOP0=MULA`",
		},
		{
			text: "MULA 1,d\n.END",
			traps: ["NOP=MULA"],
			advice: "its entry in Settings",
		},
		{
			text: ".END",
			system: ".BURN 0xFFFF\n.BLOCK 2\n.END",
			advice: "the example `os`",
		},
	];

	for (const { text, system, traps = [], advice } of cases) {
		const { connection } = storeWith("").core;
		connection.store([
			{ name: "p.pep", text },
			{ name: "os.pep", text: system ?? "" },
		]);
		const launch = { program: "p.pep", os: system && "os.pep", traps };
		const said = await connection
			.debug("launch", launch)
			.then(String, reasonOf);

		assert.ok(said.includes(advice), said);
		assert.doesNotMatch(said, /`pep9 |`--/);
	}
});

test("a message gets a capital, unless it starts with a file's name", () => {
	assert.equal(reasonOf("no such column. Try"), "No such column. Try");
	assert.equal(reasonOf("export.csv:1: no column"), "export.csv:1: no column");
});
