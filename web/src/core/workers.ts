// Starts cores in workers, from the WebAssembly and the script that are packed into the page.
import { bytesOf } from "./base64";
import type { StartCore } from "./connection";
import type { FromWorker, ToWorker } from "./host";

declare const WORKER_SOURCE: string;

export function coreDigest(): string {
	return document.getElementById("core")?.dataset.digest ?? "";
}

async function compile(): Promise<WebAssembly.Module> {
	const bytes = bytesOf(document.getElementById("core")?.textContent ?? "");
	const stream = new Blob([bytes])
		.stream()
		.pipeThrough(new DecompressionStream("gzip"));
	return WebAssembly.compile(await new Response(stream).arrayBuffer());
}

/** The core is compiled once, for all the workers that the result starts. */
export function inWorkers(): StartCore {
	const compiled = compile();
	const script = new Blob([WORKER_SOURCE], { type: "text/javascript" });
	const url = URL.createObjectURL(script);

	return (receive) => {
		const worker = new Worker(url);
		const crash = (text: string) => receive({ from: "crash", text });
		worker.onmessage = (event: MessageEvent<FromWorker>) => receive(event.data);
		worker.onerror = (event) =>
			crash(event.message ?? "the worker did not start");

		// What is sent before the core is compiled waits here.
		let early: ToWorker[] | undefined = [];
		function start(module: WebAssembly.Module): void {
			worker.postMessage({ to: "start", module } satisfies ToWorker);
			for (const message of early ?? []) worker.postMessage(message);
			early = undefined;
		}
		compiled.then(start, (error) => crash(String(error)));

		return {
			send: (message) =>
				early ? early.push(message) : worker.postMessage(message),
			end: () => worker.terminate(),
		};
	};
}
