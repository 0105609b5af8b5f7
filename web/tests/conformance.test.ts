// The conformance cases, through the WebAssembly build.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { Core, initSync } from "../generated/core";
import { ROOT } from "./browser";

initSync({ module: readFileSync(new URL("web/generated/core_bg.wasm", ROOT)) });

function cases(folder: string, count: number) {
	const path = new URL(`fixtures/conformance/${folder}/`, ROOT).pathname;
	const stems = readdirSync(path).flatMap((name) =>
		name.endsWith(".pep") ? path + name.slice(0, -4) : [],
	);
	assert.ok(stems.length >= count);
	return stems;
}

function coreWith(stem: string) {
	const core = new Core();
	core.store("p.pep", readFileSync(`${stem}.pep`));
	core.store(
		"in",
		existsSync(`${stem}.in`) ? readFileSync(`${stem}.in`) : new Uint8Array(),
	);
	return core;
}

const build = (stem: string) =>
	JSON.parse(
		coreWith(stem).ask('{"ask": "build", "file": "p.pep", "settings": {}}'),
	);

for (const quirks of [false, true]) {
	test(`every run prints what is expected, with quirks ${quirks}`, () => {
		for (const stem of cases("run", 42)) {
			const core = coreWith(stem);
			const send = (command: string, args = {}) =>
				core.debug(JSON.stringify({ seq: 1, command, arguments: args }));
			send("initialize");
			send("launch", {
				program: "p.pep",
				inputFile: "in",
				noDebug: true,
				quirks,
			});
			const messages = send("configurationDone");
			while (core.is_busy()) messages.push(...core.tick());
			const printed = messages
				.map((text) => JSON.parse(text).body)
				.filter((body) => body?.category === "stdout");
			const expected =
				quirks && existsSync(`${stem}.quirks.out`)
					? `${stem}.quirks.out`
					: `${stem}.out`;
			assert.equal(
				printed.map(({ output }) => output).join(""),
				readFileSync(expected, "utf8"),
				stem,
			);
		}
	});
}

test("every source gives the expected object code, or is refused", () => {
	for (const stem of cases("assemble", 17)) {
		assert.deepEqual(
			build(stem).answer.object.trim(),
			readFileSync(`${stem}.pepo`, "utf8").trim(),
			stem,
		);
	}
	for (const stem of cases("reject", 20)) {
		const [reply = ""] = coreWith(stem).debug(
			'{"command": "launch", "arguments": {"program": "p.pep"}}',
		);
		assert.match(JSON.parse(reply).message, /^error/m, stem);
	}
});
