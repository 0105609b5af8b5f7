// All that the page knows. Each part is given the parts above it that it uses.
import { Analysis } from "./analysis";
import { Breakpoints } from "./breakpoints";
import { Comparison } from "./comparison";
import { DebugConsole } from "./console";
import { Core } from "./core";
import { Exchange } from "./exchange";
import { Files } from "./files";
import { Game } from "./game";
import { HandIn } from "./handIn";
import { HelpPages } from "./help";
import { Kinds } from "./kinds";
import { Layout } from "./layout";
import { Microcode } from "./microcode";
import { Motions } from "./motions";
import { Notices } from "./notices";
import { Origins } from "./origins";
import type { Platform } from "./platform";
import { Preferences } from "./preferences";
import { Profiler } from "./profile";
import { Programs } from "./programs";
import { Debugger } from "./run";
import { Safekeeping } from "./safekeeping";
import { Tests } from "./tests";

export type Store = ReturnType<typeof createStore>;

export function createStore(platform: Platform) {
	const notices = new Notices();
	const preferences = new Preferences(platform);
	const layout = new Layout(preferences);
	const core = new Core(platform, notices);
	const files = new Files(platform, preferences, notices);
	const base = { platform, notices, preferences, layout, core, files };

	const kinds = new Kinds(base);
	const origins = new Origins(files, kinds);
	const programs = new Programs({ ...base, kinds, origins });
	const breakpoints = new Breakpoints(notices);
	const microcode = new Microcode({ ...base, kinds, programs, breakpoints });
	const analysis = new Analysis({ ...base, kinds, programs, microcode });
	const work = { ...base, kinds, origins, programs, breakpoints, analysis };

	const run = new Debugger(work);
	const motions = new Motions({ ...work, run });
	const tests = new Tests(work);

	return {
		...work,
		run,
		microcode,
		motions,
		debugConsole: new DebugConsole({ ...work, run, motions }),
		tests,
		handIn: new HandIn({ ...work, run, tests }),
		profiler: new Profiler({ ...work, run }),
		comparison: new Comparison(work),
		exchange: new Exchange(work),
		safekeeping: new Safekeeping(work),
		game: new Game(work),
		help: new HelpPages({ ...work, microcode }),
	};
}
