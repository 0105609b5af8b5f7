//! An empty folder to run `pep9` in.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// `PEP9_UNDER_TEST`, at build time, names another build of the command to try.
pub const PEP9: &str = match option_env!("PEP9_UNDER_TEST") {
    Some(path) => path,
    None => env!("CARGO_BIN_EXE_pep9"),
};

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files in a folder of the project that end in `ending`. There must be `expected` of them.
pub fn cases(folder: &str, ending: &str, expected: usize) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(project(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths
        .filter(|path| path.to_str().unwrap().ends_with(ending))
        .collect();
    paths.sort();
    assert_eq!(paths.len(), expected, "cases in {folder}");
    paths
}

pub fn bytes(path: impl AsRef<Path>) -> Vec<u8> {
    std::fs::read(path).unwrap()
}

pub fn text(path: impl AsRef<Path>) -> String {
    String::from_utf8(bytes(path)).unwrap()
}

pub struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub bytes: Vec<u8>,
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(
            self.code, code,
            "stdout:\n{}\nstderr:\n{}",
            self.out, self.err
        );
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(
            self.err.contains(words),
            "no `{words}` in stderr:\n{}",
            self.err
        );
        self
    }

    #[track_caller]
    pub fn shows(self, words: &str) -> Self {
        assert!(
            self.out.contains(words),
            "no `{words}` in stdout:\n{}",
            self.out
        );
        self
    }
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A sandbox that holds `p.pep`.
    pub fn with(program: &str) -> Self {
        let sandbox = Self::new();
        sandbox.program("p.pep", program);
        sandbox
    }

    /// A sandbox that holds a file of the project as `p.pep`.
    pub fn copying(path: impl AsRef<Path>) -> Self {
        let sandbox = Self::new();
        sandbox.write("p.pep", bytes(project("").join(path)));
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    /// Writes lines that are separated by ` / `, and `.END`.
    pub fn program(&self, name: &str, lines: &str) {
        self.write(name, lines.replace(" / ", "\n") + "\n.END\n");
    }

    pub fn read(&self, name: &str) -> String {
        text(self.path(name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env_remove("CLICOLOR_FORCE")
            .env_remove("NO_COLOR");
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.feed(arguments, "")
    }

    /// The superuser may do anything, so a test that runs as one does this as nobody.
    #[cfg(target_os = "linux")]
    pub fn run_unprivileged(&self, arguments: &str) -> Ran {
        use std::os::unix::fs::MetadataExt;
        use std::os::unix::process::CommandExt;
        // The binary may lie in a folder that nobody else can enter, so it is started through an open descriptor.
        let binary = std::fs::File::open(PEP9).unwrap();
        let mut command = self.command(format!(
            "/proc/self/fd/{}",
            std::os::fd::AsRawFd::as_raw_fd(&binary)
        ));
        if self.path("").metadata().unwrap().uid() == 0 {
            command.uid(65534).gid(65534);
        }
        finish(command.args(arguments.split(' ')), b"")
    }

    pub fn feed(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        self.run_words(&arguments.split_whitespace().collect::<Vec<_>>(), input)
    }

    pub fn run_words(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
        finish(self.command(PEP9).args(arguments), input.as_ref())
    }
}

pub fn finish(command: &mut Command, input: &[u8]) -> Ran {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_vec());
    std::thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let [out, err] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    Ran {
        code: output.status.code().unwrap(),
        bytes: output.stdout,
        out,
        err,
    }
}
