// Goes on from a sheet of marks. It fills empty cells, and replaces no other unasked.
import type { Typed } from "../../generated/Typed";
import { inOrder } from "./columns";
import type { Desk } from "./desk";
import type { GivenFile } from "./format";
import { storeIn } from "./link";
import {
	decisionsIn,
	hasJudgement,
	isSame,
	type Marks,
	titleOf,
} from "./marks";

const MOST_LISTED = 3;

interface Merge {
	/** Cells that are empty here. */
	fresh: Typed[];
	/** Cells that hold something else here. */
	rivals: Typed[];
	/** A few words for each rival cell. */
	differences: string[];
}

function merge(marks: Marks, sheet: Typed[]): Merge {
	const all: Merge = { fresh: [], rivals: [], differences: [] };
	for (const { student, cells } of sheet) {
		const ours = marks.of(student);
		const fresh: Typed["cells"] = {};
		const rivals: Typed["cells"] = {};
		for (const cell of decisionsIn(cells)) {
			const [here, there] = [ours[cell]?.trim() ?? "", cells[cell] ?? ""];
			if (here === "") {
				fresh[cell] = there;
			} else if (!isSame(here, there)) {
				rivals[cell] = there;
				const values =
					cell === "comment" ? "" : ` (${here} here, ${there} there)`;
				all.differences.push(`${titleOf(cell)} of ${student}${values}`);
			}
		}

		// Which program the marks are about goes with them.
		const digest: Typed["cells"] =
			cells.digest === undefined ? {} : { digest: cells.digest };
		if (decisionsIn(fresh).length > 0)
			all.fresh.push({
				student,
				cells: hasJudgement(ours) ? fresh : { ...fresh, ...digest },
			});
		if (decisionsIn(rivals).length > 0)
			all.rivals.push({ student, cells: { ...rivals, ...digest } });
	}
	return all;
}

export async function takeSheet(desk: Desk, sheet: GivenFile): Promise<void> {
	const classroom = desk.classroom.value;
	const { grading, marks, settings } = classroom;
	const link = grading.value?.link;
	if (!link) return;

	const { typed, ownColumns, remarks } = await link.ask({
		ask: "readSheet",
		file: storeIn(link, "sheet", sheet),
	});
	const { fresh, rivals, differences } = merge(marks, typed);
	marks.change(fresh);
	classroom.set({ ownColumns: inOrder(ownColumns, settings.value.ownColumns) });

	desk.notices.tell(
		`Students with new marks from ${sheet.name}: ${fresh.length}.`,
	);
	desk.notices.dismiss("sheet");
	if (remarks.length > 0)
		desk.notices.tell(remarks.join("\n"), { topic: "sheet", isError: true });
	if (rivals.length === 0) return;

	const more = differences.length - MOST_LISTED;
	const listed =
		differences.slice(0, MOST_LISTED).join(", ") +
		(more > 0 ? ` and ${more} more` : "");
	desk.ask({
		text: `${sheet.name} differs from what is typed here: ${listed}.`,
		choices: [
			{ label: "Keep what is here", run: () => {} },
			{ label: "Take the sheet's", run: () => marks.change(rivals) },
		],
	});
}
