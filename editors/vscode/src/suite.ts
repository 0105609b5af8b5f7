// Asks the core about a specification, and hands it each file that it turns out to need.
import type { CancellationToken } from "vscode";
import type { Suite } from "../../../web/generated/Suite";
import type { SuiteRequest } from "../../../web/generated/SuiteRequest";
import { Core, machineOptions } from "./core";

interface Waiter {
	fulfil(result: unknown): void;
	reject(error: Error): void;
}

/** A language server of its own, so that long tests do not hold up typing. */
class Server {
	private waiter: Waiter | undefined;
	readonly core = new Core(
		(text) => this.waiter?.fulfil(JSON.parse(text).result),
		(why) => this.waiter?.reject(new Error(why)),
	);

	/** One at a time. Gives nothing if the server is stopped first. */
	request(method: string, params: object): Promise<unknown> {
		const text = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
		return new Promise((fulfil, reject) => {
			this.waiter = { fulfil, reject };
			this.core.send({ to: "language", text });
		});
	}

	stop(): void {
		this.core.dispose();
		this.waiter?.fulfil(undefined);
	}
}

/** Gives nothing if it is cancelled. */
export async function askSuite(
	wanted: Omit<SuiteRequest, "settings">,
	token?: CancellationToken,
): Promise<Suite | undefined> {
	const request: SuiteRequest = { ...wanted, settings: machineOptions() };
	const server = new Server();
	const cancellation = token?.onCancellationRequested(() => server.stop());

	try {
		await server.request("initialize", {});
		const offered = new Set<string>();
		let needed = [request.spec];
		let suite: Suite | undefined;
		while (needed.length > 0) {
			await server.core.store(...needed);
			for (const name of needed) offered.add(name);
			if (token?.isCancellationRequested) return undefined;

			suite = (await server.request("pep9/suite", request)) as typeof suite;
			needed = suite?.files.filter((name) => !offered.has(name)) ?? [];
		}
		return suite;
	} finally {
		cancellation?.dispose();
		server.stop();
	}
}
