// Gives each file that is dropped or chosen its part. Where that would be a guess, it asks.
import type { DeskRequest } from "../../generated/DeskRequest";
import { Closed } from "../core/connection";
import { tooLarge } from "../state/format";
import { reasonOf } from "../state/wording";
import type { Classroom } from "./classroom";
import type { Choice, Desk } from "./desk";
import type { ClassFiles, ClassSettings, GivenFile } from "./format";
import { DeskLink, storeIn } from "./link";
import { takeSheet } from "./sheet";

/** A zip is held several times over, in a worker that can have 4 GiB at most. */
const LARGEST_ZIP = 512 << 20;
const LARGEST_OTHER = 8 << 20;

const isZip = (name: string): boolean => /\.zip$/i.test(name);
const isToml = (name: string): boolean => /\.toml$/i.test(name);
/** A workbook is among them so that it gets the advice to save it as CSV. */
const isTable = (name: string): boolean => /\.(csv|tsv|xlsx?|ods)$/i.test(name);

interface Arrivals {
	zips: GivenFile[];
	loose: GivenFile[];
	sheets: GivenFile[];
	gradebook: ClassFiles["gradebook"];
}

export async function take(desk: Desk, chosen: File[]): Promise<void> {
	const arrivals = await sorted(desk, chosen);
	const { marks } = desk.classroom.value;
	const { specification, zips } = desk.classroom.value.comingFiles();
	const startAnother: Choice = {
		label: "Start another class",
		run: async () => {
			await desk.open();
			await add(desk, arrivals, arrivals.zips);
		},
	};

	if (arrivals.zips.length > 0 && zips.length > 0) {
		askAboutZips(desk, arrivals, startAnother);
		return;
	}

	const named = withLoose(
		desk.classroom.value.latestFiles(),
		arrivals.loose,
	).specification;
	const hasToml = arrivals.loose.some(({ name }) => isToml(name));
	if (
		hasToml &&
		specification !== "" &&
		named !== specification &&
		marks.countMarked() > 0
	) {
		desk.ask({
			text: `This class is graded by ${specification}. What is ${named} for?`,
			choices: [
				{
					label: "Grade this class by it",
					run: () => add(desk, arrivals, zips),
				},
				startAnother,
			],
		});
		return;
	}
	await add(desk, arrivals, [...zips, ...arrivals.zips]);
}

function askAboutZips(
	desk: Desk,
	arrivals: Arrivals,
	startAnother: Choice,
): void {
	const ownZips = () => desk.classroom.value.comingFiles().zips;
	const names = arrivals.zips.map(({ name }) => name).join(" and ");
	desk.ask({
		text: `This class has its zip already. What is in ${names}?`,
		choices: [
			{
				label: "Later work",
				run: () => add(desk, arrivals, [...ownZips(), ...arrivals.zips]),
			},
			{
				label: "The same class, downloaded again",
				run: () => add(desk, arrivals, arrivals.zips),
			},
			{
				label: "An earlier class, to compare with",
				run: () => add(desk, arrivals, ownZips(), arrivals.zips),
			},
			startAnother,
		],
	});
}

/** Reads the files. One that is refused is reported, and does not stop the rest. */
async function sorted(desk: Desk, chosen: File[]): Promise<Arrivals> {
	const arrivals: Arrivals = {
		zips: [],
		loose: [],
		sheets: [],
		gradebook: null,
	};
	const refusals: string[] = [];
	// Zips that come together are taken in the order in which they were saved.
	for (const file of chosen.toSorted(
		(a, b) => a.lastModified - b.lastModified,
	)) {
		try {
			await sort(desk, await read(file), arrivals);
		} catch (error) {
			refusals.push(reasonOf(error));
		}
	}

	desk.notices.dismiss("refused");
	if (refusals.length > 0)
		desk.notices.tell(refusals.join("\n"), { topic: "refused", isError: true });
	return arrivals;
}

async function read(file: File): Promise<GivenFile> {
	const limit = isZip(file.name) ? LARGEST_ZIP : LARGEST_OTHER;
	if (file.size > limit)
		throw new Error(`cannot read ${file.name}: ${tooLarge(limit).message}`);

	try {
		return { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
	} catch {
		throw new Error(
			`cannot read ${file.name}: if it is a folder, make a zip of it`,
		);
	}
}

async function sort(
	desk: Desk,
	given: GivenFile,
	arrivals: Arrivals,
): Promise<void> {
	if (isZip(given.name)) {
		const { pattern } = desk.classroom.value.settings.value;
		await askAside(
			desk,
			given,
			(file) => ({ ask: "count", file, pattern }) as const,
		);
		arrivals.zips.push(given);
	} else if (isTable(given.name)) {
		const kind = await askAside(
			desk,
			given,
			(file) => ({ ask: "identify", file }) as const,
		);
		if (kind.is === "sheet") arrivals.sheets.push(given);
		else arrivals.gradebook = { ...given, titles: kind.titles };
	} else {
		arrivals.loose.push(given);
	}
}

/** In a worker of its own, so that a bad file cannot harm the one that is grading. */
function askAside<Request extends DeskRequest>(
	desk: Desk,
	given: GivenFile,
	request: (file: string) => Request,
) {
	const link = new DeskLink(desk.platform.startCore);
	return link
		.ask(request(storeIn(link, "new", given)))
		.finally(() => link.close());
}

/** A file replaces its namesake. Of several specifications, those that another names are its parts. */
function withLoose(files: ClassFiles, added: GivenFile[]): ClassFiles {
	const isKept = (old: GivenFile) =>
		!added.some(({ name }) => name === old.name);
	const loose = [...files.loose.filter(isKept), ...added];
	const tomls = loose.filter(({ name }) => isToml(name));

	const names = (whole: GivenFile, part: GivenFile) => {
		const text = new TextDecoder().decode(whole.bytes).replace(/^\s*#.*/gm, "");
		return whole !== part && text.split(/["'/\\]/).includes(part.name);
	};
	const isWhole = (file: GivenFile) =>
		isToml(file.name) && !tomls.some((it) => names(it, file));
	return {
		...files,
		loose,
		specification: added.findLast(isWhole)?.name ?? files.specification,
	};
}

async function add(
	desk: Desk,
	arrivals: Arrivals,
	zips: GivenFile[],
	earlier: GivenFile[] = [],
): Promise<void> {
	const classroom = desk.classroom.value;
	const { loose, gradebook, sheets } = arrivals;
	if (gradebook) await classroom.keep({ ...classroom.files.value, gradebook });
	classroom.waitingSheets.push(...sheets);

	if (arrivals.zips.length > 0 || loose.length > 0) {
		const files =
			loose.length > 0
				? withLoose(classroom.latestFiles(), loose)
				: classroom.comingFiles();
		const changed = { ...files, zips, earlier: [...files.earlier, ...earlier] };
		await classroom.change(changed).catch((error) => {
			if (!(error instanceof Closed)) throw error;
		});
	}

	await takeWaitingSheets(desk, classroom);
	const isStillOpen = desk.classroom.value === classroom;
	if (isStillOpen && sheets.length > 0 && !classroom.grading.value)
		desk.notices.tell(
			"The sheet's marks will be read once the class has been graded.",
		);
}

/** Grades the open class again with other files or settings. */
export async function regrade(
	desk: Desk,
	files: ClassFiles,
	changes?: Partial<ClassSettings>,
): Promise<void> {
	const classroom = desk.classroom.value;
	await classroom.change(files, changes);
	await takeWaitingSheets(desk, classroom);
}

async function takeWaitingSheets(
	desk: Desk,
	classroom: Classroom,
): Promise<void> {
	// A later change may have taken the grading over, and the sheets then wait for that.
	await classroom.settled();
	if (desk.classroom.value !== classroom || !classroom.grading.value) return;

	for (const sheet of classroom.waitingSheets.splice(0))
		await takeSheet(desk, sheet);
}
