// Has the browser compile the grader while the teacher looks for the files of a new class.
import type { StartCore } from "../core/connection";
import { DeskLink } from "./link";

/** By then most of what grading spends its time in has been compiled well. */
const ROUNDS = 30;

/** It gives way as soon as there is real work. What has been compiled by then stays. */
export async function rehearse(
	startCore: StartCore,
	isIdle: () => boolean,
): Promise<void> {
	const link = new DeskLink(startCore);
	try {
		for (let round = 0; round < ROUNDS && isIdle(); round++)
			await link.ask({ ask: "rehearse" });
	} catch {
		// Only time is lost.
	} finally {
		link.close();
	}
}
