// Files that come in or go out: opened, dropped, downloaded, or carried by a link.
import { core } from "./core";
import { download } from "./download";
import { add, files, show } from "./files";
import * as format from "./format";
import { column } from "./layout";
import { reasonOf, tell } from "./notices";

const LINK = "#pep9=";
const tooLarge = (limit: number) =>
	new Error(`it is larger than the limit of ${limit >> 20} MiB`);

function base64(blob: Blob): Promise<string> {
	return new Promise((resolve, reject) => {
		const reader = new FileReader();
		reader.onload = () =>
			resolve(String(reader.result).replace(/^data:(.*,)?/, ""));
		reader.onerror = () => reject(new Error("it cannot be read"));
		reader.readAsDataURL(blob);
	});
}

function receive(given: format.WorkFile[]): string {
	const names = add(given);
	show(names.find(format.isProgram) ?? names[0] ?? "");
	column.value = "Source";
	const renamed = given.flatMap(({ name }, at) =>
		names[at] === name ? [] : `${name} is here as ${names[at]}.`,
	);
	return renamed.length > 0
		? `Your own files are unchanged: ${renamed.join(" ")}`
		: "";
}

async function contentsOf(file: File): Promise<format.WorkFile[]> {
	const isExport = /\.json$/i.test(file.name);
	const limit = isExport ? format.LARGEST_BUNDLE : format.LARGEST_FILE;
	if (file.size > limit) throw tooLarge(limit);
	const fault = format.nameFault(file.name);
	if (fault) throw new Error(fault.slice(0, -1));
	const text = await core.value.ask({
		ask: "decode",
		bytes: await base64(file),
	});
	return isExport ? format.read(text) : [format.newFile(file.name, text)];
}

export async function openFiles(chosen: File[]): Promise<void> {
	for (const file of chosen) {
		try {
			const remark = receive(await contentsOf(file));
			if (remark) tell(remark);
		} catch (error) {
			tell(`${file.name} was not opened. ${reasonOf(error)}.`, {
				topic: `open ${file.name}`,
				isError: true,
			});
		}
	}
}

export async function downloadBuilt(
	{ name, settings }: format.WorkFile,
	part: "object" | "listing",
): Promise<void> {
	core.value.store(files.value);
	const built = await core.value.ask({ ask: "build", file: name, settings });
	download(
		name.replace(/(\.[^.]*)?$/, part === "object" ? ".pepo" : ".pepl"),
		built[part],
	);
}

export async function linkTo(shared: format.WorkFile[]): Promise<string> {
	const whole = new Blob([format.write(shared)]);
	if (whole.size > format.LARGEST_FILE) throw tooLarge(format.LARGEST_FILE);
	const packed = await base64(
		await new Response(
			whole.stream().pipeThrough(new CompressionStream("deflate")),
		).blob(),
	);
	return (
		location.href.replace(/#.*/, "") +
		LINK +
		packed.replaceAll("+", "-").replaceAll("/", "_").replace(/=+$/, "")
	);
}

async function unpack(packed: string): Promise<string> {
	let size = 0;
	const limit = new TransformStream<Uint8Array, Uint8Array>({
		transform(chunk, next) {
			size += chunk.length;
			if (size > format.LARGEST_FILE) next.error();
			else next.enqueue(chunk);
		},
	});
	try {
		const bytes = Uint8Array.from(
			atob(packed.replaceAll("-", "+").replaceAll("_", "/")),
			(it) => it.charCodeAt(0),
		);
		const stream = new Blob([bytes])
			.stream()
			.pipeThrough(new DecompressionStream("deflate"))
			.pipeThrough(limit);
		return await new Response(stream).text();
	} catch {
		throw size > format.LARGEST_FILE
			? tooLarge(format.LARGEST_FILE)
			: new Error("it is damaged or was cut short");
	}
}

export async function openLink(): Promise<void> {
	const { hash } = location;
	if (hash.length < 2) return;
	try {
		const shared = format.read(
			await unpack(hash.startsWith(LINK) ? hash.slice(LINK.length) : "?"),
		);
		tell(
			`Opened ${shared.map(({ name }) => name).join(", ")} from the link. ${receive(shared)}`,
		);
		// A reload must show the reader's edits, not another copy.
		history.replaceState(null, "", location.href.replace(/#.*/, ""));
	} catch (error) {
		tell(`The link was not opened. ${reasonOf(error)}.`, {
			topic: "link",
			isError: true,
		});
	}
}
