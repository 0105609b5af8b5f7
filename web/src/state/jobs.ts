// Tests and the cross-check. Each has a worker of its own, so that it can be stopped and the editor stays quick.
import { signal } from "@preact/signals";
import type { Results } from "../../generated/Results";
import type { Verified } from "../../generated/Verified";
import { Connection } from "../core/connection";
import { files, program } from "./files";
import type { WorkFile } from "./format";
import { reasonOf } from "./notices";

export interface Progress<T> {
	/** The files as they were when it began. */
	files: WorkFile[];
	subject: WorkFile;
	result?: T;
	failure?: string;
	stop?(): void;
}

function job<T, Given extends unknown[]>(
	work: (
		core: Connection,
		subject: WorkFile,
		...given: Given
	) => AsyncIterable<T>,
) {
	const progress = signal<Progress<T> | undefined>(undefined);
	async function start(...given: Given): Promise<void> {
		if (progress.value?.stop) return;
		const connection = new Connection();
		const begun = { files: files.value, subject: program.value };
		const stop = () => connection.close();
		progress.value = { ...begun, stop };
		connection.store(begun.files);
		try {
			for await (const result of work(connection, begun.subject, ...given))
				progress.value = { ...begun, result, stop };
			progress.value = { ...begun, result: progress.value.result };
		} catch (error) {
			progress.value = { ...begun, failure: reasonOf(error) };
		}
		stop();
	}
	return { progress, start };
}

export const tests = job<Results, [string]>(async function* (
	core,
	{ name: file, settings },
	spec,
) {
	yield await core.ask({ ask: "test", spec, file, settings });
});

export const comparison = job<Verified, []>(async function* (
	core,
	{ name: file, settings },
) {
	for (let from = 0; ; ) {
		const verified = await core.ask({ ask: "verify", file, settings, from });
		yield verified;
		if (verified.failure || verified.done === verified.total) return;
		from = verified.done;
	}
});
