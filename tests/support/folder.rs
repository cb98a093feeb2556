//! A scratch folder to run the command line in.

use std::fs;
use std::process::Command;

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (path, text) in files {
            folder.write(path, text);
        }
        folder
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// The status, the output and the messages. Arguments are split at spaces.
    pub fn run(&self, arguments: &str) -> (i32, String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_refsift"));
        let output = command
            .current_dir(&self.0)
            .args(arguments.split(' '))
            .output()
            .unwrap();
        let [out, errors] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        (output.status.code().unwrap(), out, errors)
    }

    #[track_caller]
    pub fn save(&self, path: &str, arguments: &str) {
        let (status, file, errors) = self.run(&format!("{arguments} --format review"));
        assert_eq!(status, 0, "{errors}");
        self.write(path, &file);
    }
}
