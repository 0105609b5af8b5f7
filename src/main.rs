//! The `pep9` command.

fn main() -> std::process::ExitCode {
    pep9::main()
}
