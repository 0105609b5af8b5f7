//! Tells the emulator how hard it is being optimised. Its fast loop is thousands of inlined copies, which an
//! unoptimised build would spend minutes and gigabytes on, for nothing.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimised, fully_optimised)");
    let level = std::env::var("OPT_LEVEL").unwrap_or_default();
    if level != "0" {
        println!("cargo::rustc-cfg=optimised");
    }
    if matches!(level.as_str(), "2" | "3") {
        println!("cargo::rustc-cfg=fully_optimised");
    }
}
