//! Builds C and C++ programs against the library that Cargo has just built, and runs them.
//!
//! `CC`, `CXX`, `CFLAGS` and `CXXFLAGS` are honoured. `TS_SOUND_TEST_RUNNER` is a command to run the programs under.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use tempfile::TempDir;

/// Long enough for a memory checker on a busy machine. It is there to turn a deadlock into a failure.
const PATIENCE: Duration = Duration::from_secs(1200);

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files in one of the project's folders that have this extension.
pub fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(project(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension() == Some(extension.as_ref()));
    paths.sort();
    paths
}

/// Cargo leaves the libraries beside the test's own executable.
pub fn shared_library() -> PathBuf {
    env::current_exe().unwrap().with_file_name(format!("{DLL_PREFIX}ts_sound{DLL_SUFFIX}"))
}

/// What a command that must succeed prints, on both of its streams.
pub fn output_of(command: &mut Command) -> String {
    let log = tempfile::NamedTempFile::new().unwrap();
    let stream = || log.as_file().try_clone().unwrap();
    let mut child = command.stdin(Stdio::null()).stdout(stream()).stderr(stream()).spawn().unwrap();
    let deadline = Instant::now() + PATIENCE;
    while child.try_wait().unwrap().is_none() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    let status = child.wait().unwrap();
    let output = String::from_utf8_lossy(&fs::read(&log).unwrap()).into_owned();
    assert!(status.success(), "{output}\n{command:?} ended with {status}");
    output
}

fn compiler(cpp: bool) -> Command {
    let mut build = cc::Build::new();
    build.cargo_metadata(false).host(target_triple::TARGET).target(target_triple::TARGET).opt_level(1).debug(true);
    build.cpp(cpp).std(if cpp { "c++11" } else { "c99" }).warnings_into_errors(true).flag("-pedantic");
    build.include(project("include")).out_dir(env!("CARGO_TARGET_TMPDIR"));
    build.get_compiler().to_command()
}

/// A program being built, in a folder that is its own to write to.
pub struct Program {
    folder: TempDir,
    objects: Vec<PathBuf>,
    has_cpp: bool,
    flags: Vec<String>,
}

impl Program {
    pub fn new() -> Self {
        Self::with_flags("")
    }

    /// `flags` are for both the compiler and the linker.
    pub fn with_flags(flags: &str) -> Self {
        let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        Self { folder, objects: Vec::new(), has_cpp: false, flags: flags.split_whitespace().map(Into::into).collect() }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn compile(mut self, sources: impl IntoIterator<Item = PathBuf>) -> Self {
        for source in sources {
            let cpp = source.extension() == Some("cpp".as_ref());
            let object = self.folder().join(format!("{}.o", self.objects.len()));
            let mut command = compiler(cpp);
            // An example must build without the harnesses' headers.
            if source.starts_with(project("c_tests")) {
                command.arg("-I").arg(project("c_tests"));
            }
            output_of(command.args(&self.flags).arg("-c").arg(source).arg("-o").arg(&object));
            self.objects.push(object);
            self.has_cpp |= cpp;
        }
        self
    }

    pub fn link_shared(self) -> Self {
        self.link(&[shared_library().as_ref()])
    }

    pub fn link_static(self) -> Self {
        let library = shared_library().with_file_name("libts_sound.a");
        // In a test build, the library holds the command too.
        let alsa = cfg!(feature = "device").then_some("-lasound".as_ref());
        self.link(&[library.as_ref()].into_iter().chain(alsa).collect::<Vec<_>>())
    }

    pub fn link(self, libraries: &[&OsStr]) -> Self {
        let mut linker = compiler(self.has_cpp);
        linker.args(&self.objects).args(libraries).args(&self.flags).args(["-lm", "-ldl", "-pthread"]);
        output_of(linker.arg("-o").arg(self.folder().join("program")));
        self
    }

    /// Starts in the program's folder.
    pub fn command(&self) -> Command {
        let runner = env::var("TS_SOUND_TEST_RUNNER").unwrap_or_default();
        let program = self.folder().join("program");
        let mut words = runner.split_whitespace().map(OsStr::new).chain([program.as_ref()]);
        let mut command = Command::new(words.next().unwrap());
        command.args(words).current_dir(self.folder());
        command
    }
}
