// The tables and lessons of `pep9 explain`.
import { effect, signal } from "@preact/signals";
import type { Help } from "../../generated/Help";
import type { Core } from "./core";
import type { Notices } from "./notices";

export class HelpPages {
	readonly pages = signal<Help>({ tables: [], lessons: [] });

	constructor({ core, notices }: { core: Core; notices: Notices }) {
		// A core that died may never have answered, so each new one is asked.
		effect(() => {
			core.current.value.ask({ ask: "help" }).then((pages) => {
				this.pages.value = pages;
			}, notices.report);
		});
	}

	hasLesson(kind: string): boolean {
		return this.pages.value.lessons.some((lesson) => lesson.kind === kind);
	}
}
