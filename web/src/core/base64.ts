/** Throws if it is not base 64. */
export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
	const binary = atob(base64);
	// The core's megabytes pass here as the page opens, so no function is called for each byte.
	const bytes = new Uint8Array(binary.length);
	for (let index = 0; index < binary.length; index++)
		bytes[index] = binary.charCodeAt(index);
	return bytes;
}
