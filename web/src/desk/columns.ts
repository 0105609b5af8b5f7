// The columns that a teacher has added to a sheet.
import type { Rubric } from "../../generated/Rubric";
import type { Typed } from "../../generated/Typed";
import { isSame, type Marks, manualCell, ownCell } from "./marks";

/** The latest sheet says how its columns stand, and the others follow. */
export const inOrder = (latest: string[], earlier: string[]): string[] => [
	...new Set([...latest, ...earlier]),
];

/** A column becomes a manual mark once the specification has one of its name, as in the command. */
export function takeOwnColumnsAsMarks(marks: Marks, { manuals }: Rubric): void {
	const changes: Typed[] = [];
	for (const { name } of manuals) {
		const [own, manual] = [ownCell(name), manualCell(name)];
		for (const [student, { [own]: text, [manual]: mark }] of marks.all.value) {
			if (!text) continue;
			const isRival = !!mark && !isSame(mark, text);
			const to = isRival ? ownCell(`${name} in the sheet`) : manual;
			changes.push({ student, cells: { [own]: "", [to]: text } });
		}
	}
	if (changes.length > 0) marks.change(changes);
}
