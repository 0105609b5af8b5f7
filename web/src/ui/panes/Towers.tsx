// The towers of the run, and the tab that leads to the game.
import type { JSX } from "preact";
import type { IllegalMove } from "../../../generated/IllegalMove";
import type { View } from "../../../generated/View";
import { counted } from "../../draw/numbers";
import { Rods } from "../../draw/Rods";
import type { TowersTab } from "../../state/layout";
import { type Page, usePage } from "../page";
import { Button } from "../parts/Button";
import { Pane } from "../parts/Pane";
import { prose } from "../parts/prose";
import { RateChoice } from "../parts/RateChoice";
import { Tabs } from "../parts/Tabs";
import { Comparison } from "./Comparison";
import { Game } from "./Game";

const TABS: TowersTab[] = ["Watch", "Play"];
/** What is drawn before there is a run, and while a run has shown no discs. */
const ORNAMENT = { rods: [[4, 3, 2, 1], [], []], discs: 4 };
const BARE = { rods: [[], [], []], discs: 0 };

const UNREAD =
	"No moves could be read from this run. The towers follow printed lines such as `move disc on rod 1 to rod 3`, or arrays `rod1`, `rod2` and `rod3` like those of hanoi.pep.";

export function hasTowers({ programs, kinds, run, platform }: Page): boolean {
	const program = programs.current.value;
	if (!program) return false;

	// The first sight of the page must not wait for the core.
	const isFirstFile = program.text === platform.firstFile.text;
	const printsMoves = kinds.printsMoves(program) ?? isFirstFile;
	return printsMoves || Boolean(run.freshView.value?.towers?.isFollowed);
}

function Illegal(props: { move: IllegalMove; number?: number }): JSX.Element {
	const { motions } = usePage();
	const { reason, culprit } = props.move;

	return (
		<p class="illegal" role="alert">
			{props.number ? `Move ${props.number}` : "A move"} is illegal: {reason}.{" "}
			<Button class="link" onClick={() => motions.travel(culprit)}>
				Show what {culprit.to === "output" ? "printed" : "stored"} it
			</Button>
		</p>
	);
}

function Remarks({ view }: { view: View }): JSX.Element {
	const { towers, status } = view;
	const { illegal, doubt, moves = null } = towers ?? {};
	const isUnread = status === "ended" && !towers?.isFollowed;

	return (
		<>
			{illegal && (
				<Illegal
					move={illegal}
					number={moves === null ? undefined : moves + 1}
				/>
			)}
			{doubt && (
				<p class="quiet">
					{prose(`Only the discs that have moved are drawn: ${doubt}.`)}
				</p>
			)}
			{isUnread && <p role="status">{prose(UNREAD)}</p>}
		</>
	);
}

function Replay(): JSX.Element {
	const { motions } = usePage();
	const isBusy = motions.isBusy.value;

	return (
		<>
			<Button
				class="framed"
				aria-disabled={isBusy}
				onClick={() => isBusy || motions.replayMoves()}
			>
				Replay moves
			</Button>
			<RateChoice label="Speed of the replay" rate={motions.replayRate} />
		</>
	);
}

function Watching(): JSX.Element {
	const { run, comparison } = usePage();
	const view = run.freshView.value;
	const towers = view?.towers;
	const moves = towers?.moves ?? null;

	// Back in its history, a run may have moves ahead of it though it has made none.
	const mayReplay = view && (Boolean(moves) || view.step < view.furthest);
	const isUnread = view?.status === "ended" && !towers?.isFollowed;
	const drawn = isUnread ? BARE : (towers ?? (view ? BARE : ORNAMENT));

	return (
		<>
			<Rods {...drawn} />
			{moves !== null && (
				<span class="tally quiet">{counted(moves, "move")}</span>
			)}
			{view && <Remarks view={view} />}

			<div class="actions">
				{mayReplay && <Replay />}
				<Button class="framed" onClick={() => comparison.start()}>
					Compare with reference
				</Button>
			</div>
			<Comparison />
		</>
	);
}

export function Towers(): JSX.Element {
	const { layout, game } = usePage();
	const tab = layout.towersTab.value;
	function choose(name: TowersTab): void {
		layout.towersTab.value = name;
		if (name === "Play") game.resume();
	}

	const tabs = (
		<Tabs label="Towers" names={TABS} chosen={tab} onChoose={choose} />
	);
	return (
		<Pane title="Towers" name="hanoi" tools={tabs}>
			{tab === "Play" ? <Game /> : <Watching />}
		</Pane>
	);
}
