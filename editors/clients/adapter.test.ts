// Drives `pep9 dap` with the client that VS Code's own adapters are tested with. Run from the repository's root.

import assert from "node:assert/strict";
import { resolve } from "node:path";
import { test } from "node:test";
import { DebugClient } from "@vscode/debugadapter-testsupport";

const program = resolve("asm/recursion.pep");
const thread = { threadId: 1 };

function session(
	name: string,
	body: (client: DebugClient) => Promise<void>,
): void {
	test(name, { timeout: 60_000 }, async (context) => {
		const client = new DebugClient(process.env.PEP9 ?? "pep9", "dap", "pep9");
		client.defaultTimeout = 30_000;
		await client.start();
		context.after(() => client.stop());
		await body(client);
	});
}

async function stops(
	client: DebugClient,
	reason: string,
	line: number,
	motion: () => Promise<unknown>,
): Promise<void> {
	await Promise.all([
		client.assertStoppedLocation(reason, { path: program, line }),
		motion(),
	]);
}

session("a program runs to its end", async (client) => {
	await Promise.all([
		client.configurationSequence(),
		client.assertOutput("stdout", "Add up to: The sum is 10\n"),
		client.waitForEvent("terminated"),
		client.launch({ program, input: "4" }),
	]);
});

session("input is typed in the console", async (client) => {
	await Promise.all([
		client.configurationSequence(),
		client.waitForEvent("pep9/input"),
		client.launch({ program }),
	]);
	await Promise.all([
		client.assertOutput("stdout", "The sum is 6\n"),
		client.evaluateRequest({ expression: "3", context: "repl" }),
	]);
});

session("it stops on entry when asked", async (client) => {
	await stops(client, "entry", 3, () =>
		Promise.all([
			client.configurationSequence(),
			client.launch({ program, stopOnEntry: true }),
		]),
	);
});

session(
	"it steps both ways from a breakpoint, and shows the frame",
	async (client) => {
		await client.hitBreakpoint(
			{ program, input: "3" },
			{ path: program, line: 30 },
		);
		await stops(client, "step", 8, () => client.stepInRequest(thread));

		const { stackFrames } = (await client.stackTraceRequest(thread)).body;
		const names = stackFrames.map((frame) => frame.name);
		assert.deepEqual(names, ["sum", "main"]);
		const [locals] = (
			await client.scopesRequest({ frameId: stackFrames[0]?.id ?? 0 })
		).body.scopes;
		assert.ok(locals);
		const { variables } = (
			await client.variablesRequest({
				variablesReference: locals.variablesReference,
			})
		).body;
		assert.equal(
			variables.find((variable) => variable.name === "n")?.value,
			"3",
		);

		await stops(client, "step", 31, () => client.stepOutRequest(thread));
		await stops(client, "step", 20, () => client.stepBackRequest(thread));
		await stops(client, "breakpoint", 30, () =>
			client.reverseContinueRequest(thread),
		);
	},
);

session("a missing program is refused with its name", async (client) => {
	await assert.rejects(client.launch({ program: "gone.pep" }), /gone\.pep/);
});
