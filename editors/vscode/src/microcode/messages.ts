// What the Datapath panel and the extension say to each other.
import type { MicroMoment } from "../../../../web/generated/MicroMoment";

export type ToDatapath =
	| {
			is: "moment";
			moment: MicroMoment;
			file: string;
			/** What else the run could start from. The debugger leaves no choice. */
			titles: string[];
	  }
	| { is: "nothing"; because: string };

export type FromDatapath = { is: "ready" } | { is: "chosen"; title: string };
