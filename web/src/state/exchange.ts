// Files that come in or go out: opened, dropped, downloaded, or carried by a link.
import type { Example } from "../../generated/Example";
import { type Needs as ArrivalNeeds, type Received, receive } from "./arrivals";
import {
	LARGEST_BUNDLE,
	LARGEST_FILE,
	nameFault,
	newFile,
	read,
	type SavedFile,
	tooLarge,
	type WorkFile,
} from "./format";
import type { Layout } from "./layout";
import { base64, filesIn } from "./links";
import { stemOf } from "./names";
import type { Notices } from "./notices";
import type { Platform } from "./platform";
import type { Programs } from "./programs";
import { reasonOf } from "./wording";

interface Needs extends ArrivalNeeds {
	platform: Platform;
	programs: Programs;
	layout: Layout;
	notices: Notices;
}

const ENDINGS = { object: ".pepo", listing: ".pepl" };

function remarksOn(received: Received[]): string[] {
	const renamed = received
		.filter(({ givenName, file }) => file.name !== givenName)
		.map(({ givenName, file }) => `${givenName} is here as ${file.name}.`);
	if (renamed.length === 0) return [];

	const relinked = received
		.filter(({ wasRelinked }) => wasRelinked)
		.map(({ file }) => `${file.name} uses the new names.`);
	return ["Your own files are unchanged:", ...renamed, ...relinked];
}

export class Exchange {
	constructor(private readonly needs: Needs) {}

	/** Sources, object code, specifications and exports. One that is refused does not stop the rest. */
	async open(chosen: File[]): Promise<void> {
		const { notices } = this.needs;
		const given: SavedFile[] = [];
		for (const file of chosen) {
			try {
				given.push(...(await this.contentsOf(file)));
			} catch (error) {
				notices.tell(`${file.name} was not opened. ${reasonOf(error)}.`, {
					topic: `open ${file.name}`,
					isError: true,
				});
			}
		}
		await this.bringIn(given).catch(notices.report);
	}

	/** Puts the files beside the user's own, and shows the first program among them. */
	async bringIn(given: SavedFile[]): Promise<void> {
		const remarks = this.showFirst(await receive(this.needs, given));
		if (remarks.length > 0) this.needs.notices.tell(remarks.join(" "));
	}

	openExample({ name, ending, text }: Example): Promise<void> {
		return this.bringIn([newFile(`${name}.${ending}`, text)]);
	}

	/** Gives whether it could be opened. */
	async openLink(fragment: string): Promise<boolean> {
		const { notices } = this.needs;
		try {
			const shared = await filesIn(fragment);
			const received = await receive(this.needs, shared, shared[0]?.name);
			const names = shared.map(({ name }) => name).join(", ");
			const opened = `Opened ${names} from the link.`;
			notices.tell([opened, ...this.showFirst(received)].join(" "));
			return true;
		} catch (error) {
			notices.tell(`The link was not opened. ${reasonOf(error)}.`, {
				topic: "link",
				isError: true,
			});
			return false;
		}
	}

	/** The files that a link to `file` needs. A reference solution is never among them. */
	belongingsOf(file: WorkFile): WorkFile[] {
		const { files, kinds, programs } = this.needs;
		const specifications = programs.specificationsOf(file);
		const used = [file, ...specifications].flatMap((it) =>
			kinds.namedBy(it, ["support", "data"]),
		);

		const names = [file.settings.os, ...used];
		return files.all.value.filter(
			(it) => specifications.includes(it) || names.includes(it.name),
		);
	}

	async downloadBuilt(
		{ name, settings }: WorkFile,
		part: keyof typeof ENDINGS,
	): Promise<void> {
		const { core, files, platform } = this.needs;
		const { connection } = core;
		connection.store(files.all.value);

		const built = await connection.ask({ ask: "build", file: name, settings });
		platform.download(stemOf(name) + ENDINGS[part], built[part]);
	}

	private async contentsOf(file: File): Promise<SavedFile[]> {
		const { core, notices } = this.needs;
		const isExport = /\.json$/i.test(file.name);
		const limit = isExport ? LARGEST_BUNDLE : LARGEST_FILE;
		if (file.size > limit) throw tooLarge(limit);
		const fault = nameFault(file.name);
		if (fault) throw new Error(fault.replace(/\.$/, ""));

		const bytes = await base64(file);
		const decoded = await core.connection.ask({ ask: "decode", bytes });
		if (isExport) return read(decoded.text).files;

		if (decoded.encoding !== "UTF-8")
			notices.tell(
				`${file.name} was in ${decoded.encoding}. Here and in a download it is UTF-8.`,
				{ topic: `open ${file.name}` },
			);
		return [{ ...newFile(file.name, decoded.text), lineEnd: decoded.lineEnd }];
	}

	/** Gives what there is to say about their names. */
	private showFirst(received: Received[]): string[] {
		const { files, kinds, layout } = this.needs;
		const all = received.map(({ file }) => file);
		const solutions = all.flatMap((it) => kinds.namedBy(it, ["solution"]));
		const isOwnProgram = (file: WorkFile) =>
			kinds.isProgram(file) &&
			!kinds.isSystem(file) &&
			!solutions.includes(file.name);

		const first = all.find(isOwnProgram) ?? all[0];
		if (first) {
			files.show(first);
			layout.column.value = "Source";
		}
		return remarksOn(received);
	}
}
