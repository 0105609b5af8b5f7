// A table, a lesson, and the lists that lead to them.
import { Fragment, type JSX } from "preact";
import type { Help } from "../../../generated/Help";
import type { HelpTable } from "../../../generated/HelpTable";
import type { Lesson } from "../../../generated/Lesson";
import { usePage } from "../page";
import { Button } from "../parts/Button";
import { prose } from "../parts/prose";

export const LESSONS = "Mistakes";

export function LessonLink(props: { kind: string | null }): JSX.Element | null {
	const { help, layout } = usePage();
	const { kind } = props;
	if (!kind || !help.hasLesson(kind)) return null;

	return (
		<Button class="link" onClick={() => layout.turnHelpTo(kind)}>
			Read the lesson
		</Button>
	);
}

export function LessonPage({ lesson }: { lesson: Lesson }): JSX.Element {
	return (
		<article>
			<h3>{prose(lesson.summary)}</h3>
			{lesson.explanation.split("\n\n").map((text) => (
				<p key={text}>{prose(text)}</p>
			))}
			{lesson.wrong && (
				<>
					<h4>With the mistake</h4>
					<pre>{lesson.wrong}</pre>
					<h4>Mended</h4>
					<pre>{lesson.right}</pre>
				</>
			)}
		</article>
	);
}

export function TablePage({ table }: { table: HelpTable }): JSX.Element {
	const headings = table.headings.filter(Boolean);
	const cell = (text: string, column: number) => {
		const isNotation = column < table.codes;
		return (
			<td key={headings[column]} class={isNotation ? "notation" : ""}>
				{isNotation ? text : prose(text)}
			</td>
		);
	};

	return (
		<>
			<p class="quiet">{prose(table.note)}</p>
			<table>
				<thead>
					<tr>
						{headings.map((heading) => (
							<th key={heading}>{heading}</th>
						))}
					</tr>
				</thead>
				<tbody>
					{table.rows.map((row) => (
						<tr key={row.join()}>{row.slice(0, headings.length).map(cell)}</tr>
					))}
				</tbody>
			</table>
		</>
	);
}

interface ListProps {
	lessons: Lesson[];
	onChoose(kind: string): void;
}

export function LessonList({ lessons, onChoose }: ListProps): JSX.Element {
	return (
		<>
			{lessons.map(({ kind, summary }) => (
				<p key={kind}>
					<Button class="link" onClick={() => onChoose(kind)}>
						{kind}
					</Button>
					<br />
					{prose(summary)}
				</p>
			))}
		</>
	);
}

export function Matches(props: Help & ListProps): JSX.Element {
	const { tables, lessons, onChoose } = props;
	if (tables.length + lessons.length === 0)
		return <p role="status">Nothing matches.</p>;

	return (
		<>
			{tables.map((table) => (
				<Fragment key={table.title}>
					<h3>{table.title}</h3>
					<TablePage table={table} />
				</Fragment>
			))}
			{lessons.length > 0 && <h3>{LESSONS}</h3>}
			<LessonList lessons={lessons} onChoose={onChoose} />
		</>
	);
}
