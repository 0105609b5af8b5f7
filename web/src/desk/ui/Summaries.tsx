// What the class has in common: causes of failure, programs that look alike, and what has changed.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { AlikePair } from "../../../generated/AlikePair";
import type { StudentRow } from "../../../generated/StudentRow";
import { Button } from "../../ui/parts/Button";
import { prose } from "../../ui/parts/prose";
import type { Grading } from "../grading";
import { decisionsIn, isManualCell, manualCell, titleOf } from "../marks";
import type { Person } from "../names";
import type { View } from "../view";
import { sentence, useDesk } from "./context";

/** A long list grows by this many at a time. */
const AT_A_TIME = 6;

/** `resumeAt` is the place of an item to come back to. It is shown, and gets the focus. */
function Some({
	items,
	resumeAt,
}: {
	items: JSX.Element[];
	resumeAt?: number;
}): JSX.Element {
	const [most, setMost] = useState((resumeAt ?? 0) + AT_A_TIME);
	const list = useRef<HTMLUListElement>(null);
	useLayoutEffect(() => {
		if (resumeAt === undefined) return;
		list.current?.children[resumeAt]?.querySelector("button")?.focus();
	}, []);

	return (
		<ul ref={list}>
			{items.slice(0, most)}
			{items.length > most && (
				<li>
					<Button class="link" onClick={() => setMost(most * 4)}>
						{items.length - most} more
					</Button>
				</li>
			)}
		</ul>
	);
}

export function Groups({ grading }: { grading: Grading }): JSX.Element {
	const { view } = useDesk();
	const rows = view.rows.value;
	const line = (
		title: string,
		has: (row: StudentRow) => boolean,
		advice?: string | null,
	) => (
		<li key={title}>
			<Button
				class="desk-line"
				onClick={() => {
					view.selection.value = { title, has };
				}}
			>
				<b>{rows.filter(has).length}</b>
				<span>
					{prose(title)}
					{advice && <small>{prose(sentence(advice))}</small>}
				</span>
			</Button>
		</li>
	);

	const causes = grading.groups.value.map(({ cause, example, students }) => {
		const ids = new Set(students.map((place) => rows[place]?.id));
		return line(
			sentence(cause),
			({ id }) => ids.has(id),
			view.hidesNames.value ? null : `such as ${example}`,
		);
	});
	const failures = grading.rubric.items.flatMap(({ name }, at) => {
		const has = ({ passed }: StudentRow) => passed[at] === false;
		const isEveryone =
			rows.length > 1 && !rows.some(({ passed }) => passed[at]);
		return rows.some(has)
			? line(
					`Failed \`${name}\``,
					has,
					isEveryone ? "nobody passed: is the specification right?" : null,
				)
			: [];
	});

	return (
		<section aria-label="What went wrong">
			<h2>What went wrong</h2>
			{grading.rubric.warnings.map((warning) => (
				<p key={warning} class="severity warning">
					{prose(warning)}
				</p>
			))}
			{failures.length === 0 && <p class="quiet">No program failed a test.</p>}
			<Some items={causes} />
			<Some items={failures} />
		</section>
	);
}

export interface Side extends Person {
	title: string;
}

export function sidesOf(view: View, { student, other }: AlikePair): Side[] {
	const classmate = (place: number): Side[] =>
		view.rows.value
			.slice(place, place + 1)
			.map((row) => ({ ...row, title: view.nameOf(row) }));
	if (other.is === "classmate")
		return [...classmate(student), ...classmate(other.place)];

	const title = view.hidesNames.value
		? "An earlier student"
		: `${other.name || other.id}, earlier`;
	return [...classmate(student), { ...other, title }];
}

export const percent = (share: number): string => `${Math.round(share * 100)}%`;

export function Pairs({ grading }: { grading: Grading }): JSX.Element {
	const { desk, view } = useDesk();
	const alike = grading.alike.value;
	const lines = (alike?.pairs ?? []).map((pair, place) => (
		<li key={place}>
			<Button class="desk-line" onClick={() => view.showPair(place)}>
				<b>{percent(pair.share)}</b>
				<span>
					{sidesOf(view, pair)
						.map(({ title }) => title)
						.join(" and ")}
					{pair.part && <small>{pair.part}</small>}
				</span>
			</Button>
		</li>
	));
	const download = async () =>
		desk.platform.download(
			"similar.csv",
			(await grading.write({ is: "similar" })).bytes,
		);

	return (
		<section aria-label="Programs that look alike">
			<h2>Programs that look alike</h2>
			<p class="quiet">
				{alike ? `${sentence(alike.summary)}.` : "Comparing the programs."}
			</p>
			<Some items={lines} resumeAt={view.lastPair} />
			{lines.length > 0 && (
				<p>
					<Button class="link" onClick={() => desk.attempt(download)}>
						Download the list
					</Button>
				</p>
			)}
		</section>
	);
}

export function Changes(): JSX.Element | null {
	const { classroom, view } = useDesk();
	const changes = classroom.changes.value;
	if (changes.length === 0) return null;

	return (
		<section aria-label="Changed by the last grading">
			<h2>Changed by the last grading</h2>
			{view.hidesNames.value ? (
				<p class="quiet">The list has names, so it is hidden.</p>
			) : (
				<Some
					items={changes.map((line) => <li key={line}>{prose(line)}</li>)}
				/>
			)}
		</section>
	);
}

/** Marks whose column or whose student has gone. They count for nothing, and are kept. */
export function Strays({ grading }: { grading: Grading }): JSX.Element | null {
	const { classroom, view } = useDesk();
	const all = [...classroom.marks.all.value];
	const used = new Set(
		all.flatMap(([, cells]) => decisionsIn(cells)).filter(isManualCell),
	);
	const columns = grading.rubric.manuals.map(({ name }) => manualCell(name));
	const strayColumns = [...used].filter((cell) => !columns.includes(cell));
	const ids = new Set(view.rows.value.map(({ id }) => id));
	const strangers = all.filter(
		([id, cells]) => !ids.has(id) && decisionsIn(cells).length > 0,
	);
	if (strayColumns.length === 0 && strangers.length === 0) return null;

	function move(from: string, to: string): void {
		const holders = all.filter(([, cells]) => cells[from]);
		classroom.marks.change(
			holders.map(([student, cells]) => ({
				student,
				cells: { [to]: cells[from] ?? "", [from]: "" },
			})),
		);
	}

	return (
		<section aria-label="Marks that are kept aside">
			<h2>Marks that are kept aside</h2>
			{strayColumns.map((from) => (
				<p key={from}>
					The specification has no <b>{titleOf(from)}</b>, so its marks are in
					no score. The sheet keeps them in a column at its end.{" "}
					{columns
						.filter((to) => !used.has(to))
						.map((to) => (
							<Button key={to} class="link" onClick={() => move(from, to)}>
								Use them for {titleOf(to)}
							</Button>
						))}
				</p>
			))}
			{strangers.length > 0 && (
				<p>
					These students have marks, but are not in the zip:{" "}
					{view.hidesNames.value
						? `${strangers.length} of them`
						: strangers.map(([id]) => id).join(", ")}
					.
				</p>
			)}
		</section>
	);
}
