// A core takes a moment to start, which can be spent while the user still looks for files.
import type { CoreLink, StartCore } from "./connection";
import type { FromWorker } from "./host";

interface Spare {
	link: CoreLink;
	receive(message: FromWorker): void;
}

/** Starts `count` cores now, and hands those out first. Each is still used only once. */
export function withHeadStart(startCore: StartCore, count: number): StartCore {
	const spares = new Set<Spare>();
	for (let started = 0; started < count; started++) {
		const spare: Spare = {
			link: startCore((message) => spare.receive(message)),
			// A core that has been asked nothing can only tell of its crash.
			receive: () => {
				spares.delete(spare);
				spare.link.end();
			},
		};
		spares.add(spare);
	}

	return (receive) => {
		const [spare] = spares;
		if (!spare) return startCore(receive);

		spares.delete(spare);
		spare.receive = receive;
		return spare.link;
	};
}
