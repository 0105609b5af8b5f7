// How the desk reaches each of its parts, and what they share.
import { createContext } from "preact";
import { useContext, useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Classroom } from "../classroom";
import type { Desk } from "../desk";
import { masked, type Person } from "../names";
import type { View } from "../view";

export const DeskContext = createContext<Desk | undefined>(undefined);

export function useDesk(): { desk: Desk; classroom: Classroom; view: View } {
	const desk = useContext(DeskContext);
	if (!desk) throw new Error("this part must be drawn inside a DeskContext");
	return { desk, classroom: desk.classroom.value, view: desk.view.value };
}

/** Shows a text about this student, without their name if names are hidden. */
export function useWords(student: Person): (text: string) => string {
	const { view } = useDesk();
	return (text) => (view.hidesNames.value ? masked(text, student) : text);
}

/** The core's answer to `ask`, once it has come. It is never that of an earlier `ask`. */
export function useAnswer<T>(ask: () => Promise<T>): T | undefined {
	const { desk } = useDesk();
	const [latest, setLatest] = useState<{ ask: unknown; answer: T }>();
	useEffect(() => {
		ask().then((answer) => setLatest({ ask, answer }), desk.notices.report);
	}, [ask, desk]);
	return latest?.ask === ask ? latest.answer : undefined;
}

/** Keys that work all over a screen, except where words are typed. A field for points takes none. */
export function useKeys(actions: Record<string, () => unknown>): void {
	useLayoutEffect(() => {
		function onKeyDown(event: KeyboardEvent): void {
			const { target, key, ctrlKey, metaKey, altKey } = event;
			const isInWords =
				target instanceof Element &&
				target.matches("textarea, select, input:not(.points, [type=checkbox])");
			const action = actions[key?.length === 1 ? key.toLowerCase() : key];
			if (
				!action ||
				isInWords ||
				ctrlKey ||
				metaKey ||
				altKey ||
				event.defaultPrevented
			)
				return;

			event.preventDefault();
			action();
		}
		addEventListener("keydown", onKeyDown);
		return () => removeEventListener("keydown", onKeyDown);
	});
}

/** For `onMouseDown`. The click still works, and the next key still goes into the mark. */
export const keepCursor = (event: MouseEvent): void => event.preventDefault();

export const sentence = (text: string): string =>
	text.charAt(0).toUpperCase() + text.slice(1);
