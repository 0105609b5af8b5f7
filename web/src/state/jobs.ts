// Long work. Each job has a core of its own, so that it can be stopped and the editor stays quick.
import { signal } from "@preact/signals";
import { Connection } from "../core/connection";
import type { Files } from "./files";
import { type Origin, type Standing, standingOf } from "./origins";
import type { Platform } from "./platform";
import { reasonOf } from "./wording";

export interface Progress<T> {
	origin: Origin;
	isWorking: boolean;
	/** While it works, the latest of its results. */
	result?: T;
	failure?: string;
}

export interface Outcome<T> extends Progress<T> {
	standing: Exclude<Standing, "foreign">;
}

export class Job<T> {
	private readonly progress = signal<Progress<T> | undefined>(undefined);
	private connection: Connection | undefined;

	constructor(private readonly needs: { platform: Platform; files: Files }) {}

	/** The only way to a result, so that none is ever shown as another program's. */
	outcomeFor(now: Origin | undefined): Outcome<T> | undefined {
		const progress = this.progress.value;
		if (!progress) return undefined;

		const standing = standingOf(progress.origin, now);
		return standing === "foreign" ? undefined : { ...progress, standing };
	}

	/** Takes the place of any that is under way. */
	async start(
		origin: Origin,
		work: (core: Connection) => AsyncIterable<T>,
	): Promise<void> {
		this.stop();
		const connection = new Connection(this.needs.platform.startCore);
		const publish = (news: Omit<Progress<T>, "origin">) => {
			if (this.connection === connection)
				this.progress.value = { origin, ...news };
		};
		this.connection = connection;
		connection.store(this.needs.files.all.value);
		publish({ isWorking: true });

		try {
			let result: T | undefined;
			for await (result of work(connection))
				publish({ isWorking: true, result });
			publish({ isWorking: false, result });
		} catch (error) {
			publish({ isWorking: false, failure: reasonOf(error) });
		}
		connection.close();
	}

	stop(): void {
		this.connection?.close();
	}
}
