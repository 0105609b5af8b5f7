// The moves that the player has made. The core says what they lead to.
import { signal } from "@preact/signals";
import type { GameMove } from "../../generated/GameMove";
import type { GamePosition } from "../../generated/GamePosition";
import type { Core } from "./core";
import type { Notices } from "./notices";

export interface Board {
	discs: number;
	moves: GameMove[];
	position: GamePosition;
	/** How many of the moves were made before "Finish it for me" made one, if it has. */
	ownMoves?: number;
	/** The rod whose top disc is lifted. */
	held?: number;
	showsHint?: boolean;
}

type Played = Pick<Board, "discs" | "moves" | "ownMoves">;

const FIRST_DISCS = 3;
const FINISH_MS = 400;

export class Game {
	readonly board = signal<Board | undefined>(undefined);
	private lastTurn: Promise<void> = Promise.resolve();

	constructor(private readonly needs: { core: Core; notices: Notices }) {}

	/** A game that has begun stays as it was left. */
	resume(): void {
		if (!this.board.value) this.begin(FIRST_DISCS);
	}

	begin(discs: number): void {
		this.enqueue(() => this.play({ discs, moves: [] }));
	}

	/** Lifts the rod's top disc, or puts the lifted disc on the rod. */
	touch(rod: number): void {
		this.inTurn(async (board) => {
			const { held, moves, position } = board;
			if (held === rod) {
				this.board.value = { ...board, held: undefined };
			} else if (held !== undefined) {
				const move = { from: held, to: rod };
				await this.play({ ...board, moves: [...moves, move] });
			} else if (position.liftable[rod]) {
				this.board.value = { ...board, held: rod };
			}
		});
	}

	undo(): void {
		this.inTurn(({ discs, moves, ownMoves }) => {
			const kept = moves.slice(0, -1);
			const isHelpUndone = ownMoves === undefined || kept.length <= ownMoves;
			return this.play({
				discs,
				moves: kept,
				ownMoves: isHelpUndone ? undefined : ownMoves,
			});
		});
	}

	hint(): void {
		this.inTurn((board) => {
			const position = { ...board.position, refusal: null };
			this.board.value = { ...board, position, showsHint: true };
		});
	}

	/** Makes the best move, and goes on until the discs are home or the player does something. */
	finish(): void {
		this.inTurn(async ({ discs, moves, position, ownMoves = moves.length }) => {
			if (!position.hint) return;
			await this.play({ discs, moves: [...moves, position.hint], ownMoves });

			const after = this.board.value;
			setTimeout(() => {
				if (this.board.value === after) this.finish();
			}, FINISH_MS);
		});
	}

	private async play({ discs, moves, ownMoves }: Played): Promise<void> {
		const { connection } = this.needs.core;
		const position = await connection.ask({ ask: "game", discs, moves });
		const made = position.refusal ? moves.slice(0, -1) : moves;
		this.board.value = { discs, moves: made, position, ownMoves };
	}

	/** Keys may come faster than the core answers. */
	private enqueue(act: () => Promise<void> | void): void {
		this.lastTurn = this.lastTurn.then(act).catch(this.needs.notices.report);
	}

	private inTurn(act: (board: Board) => Promise<void> | void): void {
		this.enqueue(() => this.board.value && act(this.board.value));
	}
}
