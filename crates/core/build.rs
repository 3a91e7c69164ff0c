//! Lists the files in `languages`, so that adding a language is adding one file.

use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=languages");
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("languages");
    let mut files: Vec<PathBuf> =
        fs::read_dir(folder).expect("the folder is there").flatten().map(|it| it.path()).collect();
    files.retain(|it| it.extension().is_some_and(|it| it == "toml"));
    files.sort();
    let entry =
        |path: &PathBuf| format!("({:?}, include_str!({path:?})),", path.file_stem().unwrap_or_default());
    let list = format!("&[{}]", files.iter().map(entry).collect::<String>());
    fs::write(Path::new(&env::var("OUT_DIR").expect("cargo sets it")).join("languages.rs"), list)
        .expect("it can be written");
}
