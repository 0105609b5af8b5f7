import type { StartCore } from "../core/connection";

/** All that a store needs from outside. The page gives it the browser's, and a test its own. */
export interface Platform {
	startCore: StartCore;
	/** Throws where storage is forbidden. */
	storage(): Storage;
	/** Asks that storage is never cleared unasked, and gives whether that was granted. */
	persistStorage(): Promise<boolean>;
	download(name: string, contents: string | Uint8Array<ArrayBuffer>): void;
	/** What a first visit opens on. */
	firstFile: { name: string; text: string };
}
