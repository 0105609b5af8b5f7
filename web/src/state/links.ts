// Files in the fragment of a link: compressed, then in URL-safe base 64.
import { bytesOf } from "../core/base64";
import { LARGEST_FILE, read, type SavedFile, tooLarge, write } from "./format";

const PREFIX = "#pep9=";
/** How many bytes go into one call of `fromCharCode`, whose arguments are limited. */
const CHUNK = 1 << 13;

export async function base64(blob: Blob): Promise<string> {
	const bytes = new Uint8Array(await blob.arrayBuffer());
	let binary = "";
	for (let start = 0; start < bytes.length; start += CHUNK)
		binary += String.fromCharCode(...bytes.subarray(start, start + CHUNK));
	return btoa(binary);
}

export async function fragmentOf(files: SavedFile[]): Promise<string> {
	const whole = new Blob([write({ files })]);
	if (whole.size > LARGEST_FILE) throw tooLarge(LARGEST_FILE);

	const stream = whole.stream().pipeThrough(new CompressionStream("deflate"));
	const packed = await base64(await new Response(stream).blob());
	const safe = packed.replaceAll("+", "-").replaceAll("/", "_");
	return PREFIX + safe.replace(/=+$/, "");
}

/** Throws with the reason if they cannot be read. */
export async function filesIn(fragment: string): Promise<SavedFile[]> {
	const damaged = new Error("it is damaged or was cut short");
	if (!fragment.startsWith(PREFIX)) throw damaged;
	const safe = fragment.slice(PREFIX.length);

	// A short link can unpack to any size, so it is measured as it does.
	let size = 0;
	const limit = new TransformStream<Uint8Array, Uint8Array>({
		transform(chunk, next) {
			size += chunk.length;
			if (size > LARGEST_FILE) next.error();
			else next.enqueue(chunk);
		},
	});

	let json: string;
	try {
		const bytes = bytesOf(safe.replaceAll("-", "+").replaceAll("_", "/"));
		const stream = new Blob([bytes])
			.stream()
			.pipeThrough(new DecompressionStream("deflate"))
			.pipeThrough(limit);
		json = await new Response(stream).text();
	} catch {
		throw size > LARGEST_FILE ? tooLarge(LARGEST_FILE) : damaged;
	}
	return read(json).files;
}
