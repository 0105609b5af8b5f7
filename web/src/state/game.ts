// The moves that the player has made. The core says what they lead to.
import { signal } from "@preact/signals";
import type { Position } from "../../generated/Position";
import { core } from "./core";
import { report } from "./notices";

type Move = [from: number, to: number];
interface Game {
	discs: number;
	moves: Move[];
	position: Position;
	held?: number;
	showsHint?: boolean;
}

const FINISH_MS = 400;

export const game = signal<Game | undefined>(undefined);
let turn: Promise<void> = Promise.resolve();

/** Keys may come faster than the core answers. */
function inTurn(act: (game: Game) => Promise<void> | void): void {
	turn = turn.then(() => game.value && act(game.value)).catch(report);
}

async function play(discs: number, moves: Move[]): Promise<void> {
	const position = await core.value.ask({ ask: "game", discs, moves });
	game.value = {
		discs,
		moves: position.refusal ? moves.slice(0, -1) : moves,
		position,
	};
}

export function newGame(discs: number): void {
	turn = turn.then(() => play(discs, [])).catch(report);
}

export function touch(rod: number): void {
	inTurn(async (now) => {
		if (now.held === rod) game.value = { ...now, held: undefined };
		else if (now.held !== undefined)
			await play(now.discs, [...now.moves, [now.held, rod]]);
		else if (now.position.liftable[rod]) game.value = { ...now, held: rod };
	});
}

export const undo = (): void =>
	inTurn(({ discs, moves }) => play(discs, moves.slice(0, -1)));

export const hint = (): void =>
	inTurn((now) => {
		game.value = {
			...now,
			position: { ...now.position, refusal: null },
			showsHint: true,
		};
	});

export const finish = (): void =>
	inTurn(async ({ discs, moves, position }) => {
		if (!position.hint) return;
		await play(discs, [...moves, position.hint]);
		const after = game.value;
		setTimeout(() => game.value === after && finish(), FINISH_MS);
	});
