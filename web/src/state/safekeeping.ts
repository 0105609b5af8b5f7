// A browser may clear a page's storage unasked, as Safari does after some days without a visit.
import { effect, signal } from "@preact/signals";
import type { Files } from "./files";
import type { Platform } from "./platform";
import type { Preferences } from "./preferences";

interface Needs {
	platform: Platform;
	preferences: Preferences;
	files: Files;
}

const WAS_WARNED = "warned of storage";

export class Safekeeping {
	/** True from the one warning until it is dismissed. */
	readonly isWarning = signal(false);

	constructor(private readonly needs: Needs) {
		// Firefox puts the question to the user, so it waits until there is something to keep.
		effect(() => {
			if (needs.files.hasSavedWork.value) this.ask();
		});
	}

	dismiss(): void {
		this.isWarning.value = false;
	}

	private async ask(): Promise<void> {
		const { platform, preferences } = this.needs;
		const isGranted = await platform.persistStorage().catch(() => false);
		if (isGranted || preferences.get(WAS_WARNED)) return;

		preferences.set(WAS_WARNED, "yes");
		this.isWarning.value = true;
	}
}
