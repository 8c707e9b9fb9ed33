//! A scratch directory with a database in it, for the library and for the program.

use std::{
    collections::BTreeMap,
    fs,
    io::Write,
    ops::ControlFlow,
    path::PathBuf,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use chompdb::{Database, Detail, Position, SolveOptions, internals::Setup};
use serde_json::Value;
use tempfile::TempDir;

pub const CHOMP: &str = env!("CARGO_BIN_EXE_chomp");

pub fn position(text: &str) -> Position {
    text.parse().unwrap()
}

pub fn rows(lengths: &[u8]) -> Position {
    Position::from_rows(lengths.iter().map(|&length| length.into())).unwrap()
}

pub fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

pub fn solve(database: &Database, board: &str, detail: Detail) {
    database
        .solve(&position(board), &SolveOptions::default().detail(detail).threads(3), |_| ControlFlow::Continue(()))
        .unwrap();
}

/// Polls; the limit only keeps a broken build from hanging.
pub fn wait_until(mut is_done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_done() {
        assert!(began.elapsed() < Duration::from_secs(300), "the awaited event never came");
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[cfg(unix)]
pub fn signal(name: &str, process: u32) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {process}")]).status().unwrap().success());
}

/// Wine can fail to start a process, with an internal error, before any of our code runs.
pub fn start(command: &mut Command) -> Child {
    const INTERNAL_ERROR: i32 = 1359;
    match command.spawn() {
        Err(cause) if cause.raw_os_error() == Some(INTERNAL_ERROR) => command.spawn().unwrap(),
        started => started.unwrap(),
    }
}

/// A process that is killed when its test ends.
pub struct Running(pub Child);

impl Running {
    pub fn has_ended(&mut self) -> bool {
        self.0.try_wait().unwrap().is_some()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut Command, input: &[u8]) -> Ran {
        let mut child = start(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()));
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!err.contains("panicked"), "{err}");
        Ran { status: output.status.code(), out, err }
    }

    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "{self:?}");
        self.out
    }

    #[track_caller]
    pub fn fails(&self, status: i32, message: &str) {
        assert!(
            self.status == Some(status) && self.err.contains(message),
            "expected {status} and {message:?}: {self:?}"
        );
    }

    pub fn lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Sandbox {
        Sandbox(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn open(&self) -> Database {
        Database::open(self.path("db")).unwrap()
    }

    pub fn open_with(&self, setup: Setup) -> Database {
        let mut database = self.open();
        setup.apply(&mut database);
        database
    }

    /// Runs in this directory, on its database.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("CHOMP_DB", self.path("db"));
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(CHOMP);
        command.args(arguments.split_whitespace());
        command
    }

    /// With Ctrl-C handled in this way, whatever the tests themselves were started with.
    #[cfg(unix)]
    pub fn with_ctrl_c(&self, handling: &str, arguments: &str) -> Command {
        let mut command = self.program("env");
        command.args([&format!("--{handling}-signal=INT"), CHOMP]).args(arguments.split_whitespace());
        command
    }

    pub fn spawn(&self, arguments: &str) -> Running {
        #[cfg(unix)]
        let mut command = self.with_ctrl_c("default", arguments);
        #[cfg(windows)]
        let mut command = self.command(arguments);
        Running(start(command.stdout(Stdio::null()).stderr(Stdio::null())))
    }

    /// Under a shell's `ulimit` with these options. Windows has nothing of the kind, and runs it as it is.
    pub fn limited(&self, limit: &str, arguments: &str) -> Command {
        if cfg!(windows) {
            return self.command(arguments);
        }
        let mut command = self.program("sh");
        command.args(["-c", &format!("ulimit {limit}; exec '{CHOMP}' {arguments}")]);
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.feed(arguments, "")
    }

    pub fn feed(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        Ran::of(&mut self.command(arguments), input.as_ref())
    }

    /// With the program on the path.
    #[cfg(unix)]
    pub fn shell(&self, line: &str) -> Ran {
        let directory = std::path::Path::new(CHOMP).parent().unwrap();
        let path = format!("{}:{}", directory.display(), std::env::var("PATH").unwrap());
        Ran::of(self.program("sh").env("PATH", path).args(["-c", line]), &[])
    }

    /// The first line of a command that must succeed.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(self.run(&format!("{arguments} --format json")).ok().lines().next().unwrap()).unwrap()
    }

    /// The content of each file directly in a directory.
    pub fn files(&self, directory: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let paths = fs::read_dir(self.path(directory)).into_iter().flatten().flatten().map(|entry| entry.path());
        paths.filter_map(|path| Some((path.clone(), fs::read(path).ok()?))).collect()
    }

    /// Whether a writer is at work, or was killed at it.
    pub fn is_writing(&self) -> bool {
        ["db/unfinished", "db/scratch"].iter().any(|directory| self.path(directory).exists())
    }

    /// Whether a running solve has finished tiles of some volume on disk.
    pub fn has_checkpoint(&self) -> bool {
        let entries = ["db/unfinished", "db/scratch/unfinished"].map(|directory| fs::read_dir(self.path(directory)));
        entries
            .into_iter()
            .flatten()
            .flatten()
            .flatten()
            // On Windows the size in a directory's entry lags behind an open file.
            .any(|entry| fs::metadata(entry.path()).is_ok_and(|file| file.is_file() && file.len() > 200_000))
    }
}
