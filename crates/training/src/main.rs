//! Rebuilds the weights in `crates/declarations/weights`. `scripts/train.sh` runs it.

mod confidence;
mod key;
mod labeller;
mod regression;
mod rounds;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [model, folder, file] = &arguments[..] else {
        return Err("usage: affiant-training labeller|confidence ROUNDS FILE".into());
    };
    let rounds = rounds::load(Path::new(folder))?;
    match model.as_str() {
        "labeller" => Ok(fs::write(file, labeller::train(&rounds))?),
        "confidence" => Ok(fs::write(file, confidence::train(&rounds))?),
        other => Err(format!("there is no model named {other}").into()),
    }
}
