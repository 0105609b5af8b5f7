// The towers of the run, the cross-check and the game.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { counted, grouped } from "../draw/numbers";
import { Rods } from "../draw/Rods";
import { program } from "../state/files";
import { finish, game, hint, newGame, touch, undo } from "../state/game";
import { comparison } from "../state/jobs";
import { debugTrial, isBusy, replayMoves, travel } from "../state/motions";
import { reasonOf } from "../state/notices";
import { view } from "../state/run";
import { Pane, Tabs } from "./Panes";

const AT_REST = { rods: [[4, 3, 2, 1], [], []], discs: 4 };

function Comparison(): JSX.Element | null {
	const { result, failure, stop, subject } = comparison.progress.value ?? {};
	if (!stop && subject !== program.value) return null;
	const mismatch = result?.failure;
	return (
		<div class="comparison" role="status">
			{stop && <progress aria-label="Compared" value={result?.progress ?? 0} />}
			{stop && (
				<button type="button" class="framed" onClick={stop}>
					Stop
				</button>
			)}
			{failure && <pre>{failure}</pre>}
			{result &&
				!stop &&
				!mismatch &&
				`It agrees with the reference solver in all ${grouped(result.total)} cases.`}
			{mismatch && (
				<>
					<pre>{`With the input ${mismatch.input.trim().replaceAll("\n", " ")}: ${mismatch.reason}`}</pre>
					<button
						type="button"
						class="framed"
						onClick={() =>
							debugTrial("the comparison", { input: mismatch.input })
						}
					>
						Debug this input
					</button>
				</>
			)}
		</div>
	);
}

function Watching(): JSX.Element {
	const towers = view.value?.towers;
	const [why, index] = towers?.illegal ?? [];
	return (
		<>
			<Rods {...(towers ?? AT_REST)} />
			{towers && (
				<span class="tally quiet">{counted(towers.moves, "move")}</span>
			)}
			<div class="actions">
				{!!towers?.moves && (
					<button
						type="button"
						class="framed"
						aria-disabled={isBusy.value}
						onClick={() => isBusy.value || replayMoves()}
					>
						Replay moves
					</button>
				)}
				<button type="button" class="framed" onClick={() => comparison.start()}>
					Compare with reference
				</button>
			</div>
			{towers && index !== undefined && (
				<p class="illegal" role="alert">
					Move {towers.moves + 1} is illegal: {why}.{" "}
					<button
						type="button"
						class="link"
						onClick={() => travel({ to: "output", index })}
					>
						Show what printed it
					</button>
				</p>
			)}
			<Comparison />
		</>
	);
}

function Playing({
	discs,
	moves,
	position,
	held,
	showsHint,
}: NonNullable<typeof game.value>): JSX.Element {
	const board = useRef<HTMLDivElement>(null);
	useLayoutEffect(() => board.current?.focus(), []);
	function said(): string {
		if (position.refusal) return `${reasonOf(position.refusal)}.`;
		if (position.won)
			return `You have won, in ${counted(moves.length, "move")}.`;
		if (showsHint && position.hint)
			return `Move from rod ${position.hint[0] + 1} to rod ${position.hint[1] + 1}.`;
		if (position.lost) return "You have lost: the moves are used up.";
		return `Bring the tower to rod 3: ${counted(position.left, "move")} left.`;
	}
	return (
		<fieldset
			aria-label="Game"
			onKeyDown={({ key }) => /^[123]$/.test(key) && touch(Number(key) - 1)}
		>
			<div class="board" ref={board} tabIndex={-1}>
				<Rods rods={position.rods} discs={discs} held={held} />
				{[0, 1, 2].map((rod) => (
					<button
						key={rod}
						type="button"
						aria-label={`Rod ${rod + 1}`}
						aria-pressed={held === rod}
						onClick={() => touch(rod)}
					/>
				))}
			</div>
			<p role="status">
				{said()}{" "}
				{moves.length === 0 && (
					<span class="quiet">
						Click a rod, then another, or press 1, 2, 3.
					</span>
				)}
			</p>
			<div class="actions">
				<select
					aria-label="Discs"
					value={discs}
					onKeyDown={(event) => event.stopPropagation()}
					onChange={({ currentTarget }) => newGame(Number(currentTarget.value))}
				>
					{Array.from({ length: position.most }, (_, at) => at + 1).map(
						(count) => (
							<option key={count} value={count}>
								{counted(count, "disc")}
							</option>
						),
					)}
				</select>
				{Object.entries({
					Again: () => newGame(discs),
					Hint: hint,
					Undo: undo,
					"Finish it for me": finish,
				}).map(([name, act]) => (
					<button key={name} type="button" class="framed" onClick={act}>
						{name}
					</button>
				))}
			</div>
		</fieldset>
	);
}

export function Hanoi(): JSX.Element {
	function choose(name: string): void {
		if (name === "Play") newGame(3);
		else game.value = undefined;
	}
	const tabs = (
		<Tabs
			label="Towers"
			names={["Watch", "Play"]}
			chosen={game.value ? "Play" : "Watch"}
			onChoose={choose}
		/>
	);
	return (
		<Pane title="Towers" class="hanoi" tools={tabs}>
			{game.value ? <Playing {...game.value} /> : <Watching />}
		</Pane>
	);
}
