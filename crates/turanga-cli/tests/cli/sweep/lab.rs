//! A scratch folder to run turanga in.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

pub const TURANGA: &str = env!("CARGO_BIN_EXE_turanga");

pub struct Lab(TempDir);

pub struct Printed {
    pub out: String,
    pub err: String,
}

impl Lab {
    /// With `spec` in spec.toml.
    pub fn new(spec: &str) -> Self {
        let lab = Self(tempfile::tempdir().unwrap());
        lab.write("spec.toml", spec);
        lab
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(&name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// Every file under a folder, by its path from there.
    pub fn files(&self, folder: impl AsRef<Path>) -> BTreeMap<PathBuf, Vec<u8>> {
        let mut files = BTreeMap::new();
        for entry in fs::read_dir(self.path(folder)).into_iter().flatten().map(Result::unwrap) {
            let name = PathBuf::from(entry.file_name());
            if entry.path().is_dir() {
                files.extend(self.files(entry.path()).into_iter().map(|(path, content)| (name.join(path), content)));
            } else {
                files.extend(fs::read(entry.path()).map(|content| (name, content)));
            }
        }
        files
    }

    pub fn copy(&self, from: impl AsRef<Path>, to: &str) {
        self.files(from).into_iter().for_each(|(path, content)| self.write(Path::new(to).join(path), content));
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn start(&self, arguments: &str) -> Child {
        self.command(TURANGA).args(arguments.split(' ')).spawn().unwrap()
    }

    #[track_caller]
    pub fn succeeds(&self, arguments: &str) -> Printed {
        ends_with(0, self.start(arguments))
    }

    /// The message of a command that ends with `status` and prints no results.
    #[track_caller]
    pub fn fails(&self, status: i32, arguments: &str) -> String {
        let Printed { out, err } = ends_with(status, self.start(arguments));
        assert_eq!(out, "");
        err
    }

    /// Runs spec.toml, and gives the notes.
    #[track_caller]
    pub fn run(&self, dir: &str) -> String {
        self.succeeds(&format!("sweep run spec.toml --dir {dir}")).err
    }

    #[track_caller]
    pub fn csv(&self, dir: &str) -> String {
        self.succeeds(&format!("sweep export {dir} --format csv")).out
    }

    #[track_caller]
    pub fn unbroken_csv(&self) -> String {
        self.run("unbroken");
        self.csv("unbroken")
    }

    /// The data of every line of the segments under a folder.
    pub fn records(&self, folder: &str) -> Vec<serde_json::Value> {
        let segments = self.files(folder).into_iter().filter(|(path, _)| is_segment(path));
        let text: String = segments.map(|(_, content)| String::from_utf8(content).unwrap()).collect();
        text.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["data"].take()).collect()
    }
}

pub fn is_segment(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "jsonl")
}

#[track_caller]
pub fn ends_with(status: i32, child: Child) -> Printed {
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{err}");
    Printed { out, err }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}
