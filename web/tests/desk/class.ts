// A made-up class, as Canvas hands it out, and the command's files for it.
import { spawnSync } from "node:child_process";
import {
	mkdtempSync,
	readdirSync,
	readFileSync,
	rmSync,
	writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { crc32 } from "node:zlib";
import { ROOT } from "../browser";

export type Folder = Record<string, string | Buffer>;

export const solution = (name: string): string =>
	readFileSync(new URL(`fixtures/similar/streak/${name}.pep`, ROOT), "utf8");

function littleEndian(...fields: [size: number, value: number][]): Buffer {
	const parts = fields.map(([size, value]) => {
		const part = Buffer.alloc(size);
		part.writeUIntLE(value, 0, size);
		return part;
	});
	return Buffer.concat(parts);
}

/** Nothing is compressed. With `statedSize`, every member claims to inflate to that. */
export function zip(members: Folder, statedSize?: number): Buffer {
	const bodies: Buffer[] = [];
	const index: Buffer[] = [];
	let offset = 0;
	for (const [path, contents] of Object.entries(members)) {
		const [name, data] = [Buffer.from(path), Buffer.from(contents)];
		const namesAreUtf8 = 0x800;
		const versionAndDate = littleEndian(
			[2, 20],
			[2, namesAreUtf8],
			[2, 0],
			[2, 0],
			[2, 33],
		);
		const sizes = littleEndian(
			[4, crc32(data)],
			[4, data.length],
			[4, statedSize ?? data.length],
			[2, name.length],
			[2, 0],
		);
		const body = Buffer.concat([
			Buffer.from("PK\x03\x04"),
			versionAndDate,
			sizes,
			name,
			data,
		]);

		bodies.push(body);
		index.push(
			Buffer.from("PK\x01\x02\x14\x00"),
			versionAndDate,
			sizes,
			Buffer.alloc(10),
			littleEndian([4, offset]),
			name,
		);
		offset += body.length;
	}

	const directory = Buffer.concat(index);
	const end = littleEndian(
		[4, 0],
		[2, bodies.length],
		[2, bodies.length],
		[4, directory.length],
		[4, offset],
		[2, 0],
	);
	return Buffer.concat([...bodies, directory, Buffer.from("PK\x05\x06"), end]);
}

export const SPECIFICATION = `match = "numbers"
[[case]]
name = "short"
input = "2 1 2"
output = "2 3"
[[case]]
name = "long"
input = "9 5 6 2 3 7 7 8 9 1"
output = "3 12"
points = 3
[[manual]]
name = "Style"
points = 4
[[manual]]
name = "Comments"
points = 2
`;

const WRONG_SUM = solution("nested").replace("DECO    maxSum", "DECO    sum");

/** Bo's is Ann's under other names. Cy fails the long case, and Di handed in no program. */
export const MEMBERS: Folder = {
	"ashann_101_9001_streak.pep": `;by Ann Ash <b>bold</b>\n${solution("globals")}`,
	"birchbo_LATE_102_9002_streak.pep": solution("globals").replaceAll(
		"cur",
		"now",
	),
	"cedarcy_103_9003_streak.pep": WRONG_SUM,
	"daledi_104_text.html": "My computer broke.",
	"élmed_105_9005_streak.pep": solution("array"),
};

export const CLASS: Folder = {
	"submissions.zip": zip(MEMBERS),
	"streak.toml": SPECIFICATION,
};

const RELEASED = new URL("fixtures/released/grading/", ROOT);

export const released = (name: string): Buffer =>
	readFileSync(new URL(name, RELEASED));

/** The released class as a zip, and these of the files beside it. */
export function releasedClass(...names: string[]): Folder {
	const members = readdirSync(new URL("class", RELEASED)).map((name) => [
		name,
		released(`class/${name}`),
	]);
	return {
		"class.zip": zip(Object.fromEntries(members)),
		...Object.fromEntries(names.map((name) => [name, released(name)])),
	};
}

export const PARTS = releasedClass(
	"whole.toml",
	"twice.toml",
	"one.toml",
	"starter.pep",
);

export const GRADEBOOK = `Student,ID,Streak (7)
Points Possible,,20
"Ash, Ann",101,
"Birch, Bo",102,
"Cedar, Cy",103,
"Dale, Di",104,
"Élm, Ed",105,
`;

/** Runs `pep9` in a folder with these files, and gives what it says and the files that are asked for. */
export function command(
	given: Folder,
	words: string,
	wanted: string[] = [],
): { errors: string; files: Buffer[] } {
	const folder = mkdtempSync(join(tmpdir(), "pep9-desk-"));
	try {
		for (const [name, contents] of Object.entries(given))
			writeFileSync(join(folder, name), contents);

		const manifest = fileURLToPath(new URL("Cargo.toml", ROOT));
		const cargo = [
			"run",
			"--quiet",
			"--locked",
			"--manifest-path",
			manifest,
			"--",
		];
		const built = process.env.PEP9_COMMAND;
		const { stderr } = spawnSync(
			built ?? "cargo",
			[...(built ? [] : cargo), ...words.split(" ")],
			{ cwd: folder, encoding: "utf8" },
		);
		try {
			return {
				errors: stderr,
				files: wanted.map((name) => readFileSync(join(folder, name))),
			};
		} catch (cause) {
			throw new Error(`the command said: ${stderr}`, { cause });
		}
	} finally {
		rmSync(folder, { recursive: true });
	}
}
