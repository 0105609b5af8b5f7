// Which of a student's files to grade: the sheet's `use`, as a list for each part.
import type { JSX } from "preact";
import type { StudentRow } from "../../../generated/StudentRow";
import type { StudentWork } from "../../../generated/StudentWork";
import { useDesk, useWords } from "./context";
import type { SetCell } from "./MarkForm";

/** As the sheet has it: a name alone, or `part: name; part: name`. */
function cellOf(parts: string[], files: string[]): string {
	if (parts.length === 0) return files[0] ?? "";
	const entries = parts.flatMap((part, at) =>
		files[at] ? `${part}: ${files[at]}` : [],
	);
	return entries.join("; ");
}

interface Props {
	row: StudentRow;
	work: StudentWork;
	set: SetCell;
}

export function FileChoice({ row, work, set }: Props): JSX.Element | null {
	const { marks, grading } = useDesk().classroom;
	const words = useWords(row);
	const parts = grading.value?.rubric.parts ?? [];
	const { chosen } = work;

	const files = [...new Set([...work.choices, ...chosen])].filter(Boolean);
	const hasOthers = files.length > work.programs.length;
	if (!hasOthers && !marks.of(row.id).use) return null;

	const choose = (at: number, file: string) =>
		set("use", cellOf(parts, chosen.with(at, file)));
	const lists = chosen.map((file, at) => {
		const purpose = parts[at] === undefined ? "to grade" : `for ${parts[at]}`;
		const graded = work.programs.find(
			({ part }) => part === (parts[at] ?? null),
		);
		const unchosen =
			graded && file === ""
				? `${words(graded.listing.file)}, chosen for you`
				: `Choose the file ${purpose}`;
		return (
			<select
				key={purpose}
				aria-label={`File ${purpose}`}
				value={file}
				onChange={({ currentTarget }) => choose(at, currentTarget.value)}
			>
				<option value="">{unchosen}</option>
				{files.map((name) => (
					<option key={name} value={name}>
						{parts[at] === undefined
							? words(name)
							: `${parts[at]}: ${words(name)}`}
					</option>
				))}
			</select>
		);
	});
	return <>{lists}</>;
}
