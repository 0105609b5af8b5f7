//! `bind WASM FOLDER` writes the JavaScript glue and the TypeScript types of all that crosses.

use pep9::protocol::{
    KeepWanted, KeptCase, ProfileWanted, RunProfile, Suite, SuiteRequest, Travel, desk, view,
    workbench,
};
use ts_rs::{Config, TS};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, wasm, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: bind WASM FOLDER".into());
    };
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(wasm)
        .out_name("core")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .generate(folder)?;
    let config = Config::new().with_out_dir(folder);
    let exports = [
        Suite::export_all,
        SuiteRequest::export_all,
        Travel::export_all,
        ProfileWanted::export_all,
        RunProfile::export_all,
        KeepWanted::export_all,
        KeptCase::export_all,
        desk::DeskRequest::export_all,
        desk::DeskReply::export_all,
        view::Wanted::export_all,
        view::View::export_all,
        view::Margins::export_all,
        workbench::Question::export_all,
        workbench::Answer::export_all,
    ];
    Ok(exports.into_iter().try_for_each(|export| export(&config))?)
}
