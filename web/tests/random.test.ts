// Drives the page by random actions, and checks every tab after each.
// PEP9_SEEDS (such as `1,2,3`) and PEP9_ACTIONS make another or a longer search.
import { Dice } from "./random/model";
import { Visit } from "./random/visit";
import { pageTest } from "./suite";

const SEEDS = (process.env.PEP9_SEEDS ?? "1").split(",").map(Number);
const LENGTH = Number(process.env.PEP9_ACTIONS ?? 120);
const MS_FOR_EACH = 5000;

/** One that stands here twice is twice as likely. */
const ACTIONS = [
	"type",
	"type",
	"typeInput",
	"run",
	"run",
	"typeAndRun",
	"switchAndRun",
	"step",
	"step",
	"stepBack",
	"runTests",
	"switchFile",
	"open",
	"rename",
	"delete",
	"undoDelete",
	"undoEdit",
	"reload",
	"otherTab",
	"otherTab",
] as const;

for (const seed of SEEDS) {
	pageTest(
		`${LENGTH} random actions from seed ${seed} lose nothing and show nothing untrue`,
		async (student) => {
			const dice = new Dice(seed);
			const visit = new Visit(dice);
			const done: string[] = [];
			await visit.begin(student);

			try {
				while (done.length < LENGTH) {
					const action = dice.pick(ACTIONS);
					done.push(action);
					await visit[action]();
					await visit.check();
				}
			} catch (cause) {
				const last = done.slice(-12).join(", ");
				throw new Error(`at action ${done.length}, after ${last}`, { cause });
			}
		},
		{ timeout: LENGTH * MS_FOR_EACH },
	);
}
