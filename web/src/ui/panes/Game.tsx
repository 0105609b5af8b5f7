// The game of `pep9 hanoi play`, by pointer or by keys.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { counted } from "../../draw/numbers";
import { Rods } from "../../draw/Rods";
import type { Board } from "../../state/game";
import { sentence } from "../../state/wording";
import { usePage } from "../page";
import { Button } from "../parts/Button";

const ROD_KEYS = ["1", "2", "3"];

function wordsFor({ moves, position, ownMoves, showsHint }: Board): string {
	const { refusal, hint, won, lost, movesLeft } = position;
	if (refusal) return sentence(refusal);

	if (ownMoves !== undefined && !hint)
		return `It was finished for you, in ${counted(moves.length, "move")}. You made ${ownMoves} of them.`;
	if (won) return `You have won, in ${counted(moves.length, "move")}.`;
	if (showsHint && hint)
		return `Move from rod ${hint.from + 1} to rod ${hint.to + 1}.`;
	if (ownMoves !== undefined)
		return `Finishing it for you: move ${moves.length}.`;
	if (lost) return "You have lost: the moves are used up.";
	return `Bring the tower to rod 3: ${counted(movesLeft, "move")} left.`;
}

function Controls({ board }: { board: Board }): JSX.Element {
	const { game } = usePage();
	const counts = Array.from(
		{ length: board.position.mostDiscs },
		(_, at) => at + 1,
	);

	return (
		<div class="actions">
			<select
				aria-label="Discs"
				value={board.discs}
				onChange={({ currentTarget }) =>
					game.begin(Number(currentTarget.value))
				}
			>
				{counts.map((count) => (
					<option key={count} value={count}>
						{counted(count, "disc")}
					</option>
				))}
			</select>

			<Button class="framed" onClick={() => game.begin(board.discs)}>
				Again
			</Button>
			<Button class="framed" onClick={() => game.hint()}>
				Hint
			</Button>
			<Button class="framed" onClick={() => game.undo()}>
				Undo
			</Button>
			<Button class="framed" onClick={() => game.finish()}>
				Finish it for me
			</Button>
		</div>
	);
}

function Table({ board }: { board: Board }): JSX.Element {
	const { game } = usePage();
	const rods = useRef<HTMLDivElement>(null);
	// The keys work at once after a click on Play. A pane that comes back by itself takes no focus.
	useLayoutEffect(() => {
		if (document.activeElement?.closest(".hanoi")) rods.current?.focus();
	}, []);

	function onKeyDown(event: KeyboardEvent): void {
		const rod = ROD_KEYS.indexOf(event.key);
		if (rod < 0 || event.ctrlKey || event.metaKey || event.altKey) return;
		// The list of discs would take a digit for a choice.
		event.preventDefault();
		game.touch(rod);
	}

	return (
		<fieldset aria-label="Game" onKeyDown={onKeyDown}>
			<div class="board" ref={rods} tabIndex={-1}>
				<Rods
					rods={board.position.rods}
					discs={board.discs}
					held={board.held}
				/>
				{ROD_KEYS.map((number, rod) => (
					<Button
						key={number}
						aria-label={`Rod ${number}`}
						aria-pressed={board.held === rod}
						onClick={() => game.touch(rod)}
					/>
				))}
			</div>

			<p role="status">
				{wordsFor(board)}{" "}
				{board.moves.length === 0 && (
					<span class="quiet">
						Click a rod, then another, or press 1, 2, 3.
					</span>
				)}
			</p>
			<Controls board={board} />
		</fieldset>
	);
}

export function Game(): JSX.Element | null {
	const board = usePage().game.board.value;
	return board ? <Table board={board} /> : null;
}
