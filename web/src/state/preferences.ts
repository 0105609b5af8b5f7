// Small choices that outlive a reload. Each is a convenience, and may be lost.
import type { Platform } from "./platform";

const PREFIX = "pep9.prefer.";

export class Preferences {
	constructor(private readonly platform: Platform) {}

	get(key: string): string | undefined {
		try {
			return this.platform.storage().getItem(PREFIX + key) ?? undefined;
		} catch {
			return undefined;
		}
	}

	set(key: string, value: string): void {
		try {
			this.platform.storage().setItem(PREFIX + key, value);
		} catch {
			// Storage that is full or forbidden is reported when a file is saved.
		}
	}
}
