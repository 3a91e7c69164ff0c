//! Reads tensors from a safetensors file.

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::error::Error;
use crate::hub::files::Files;
use crate::hub::names::WEIGHTS;

#[derive(Deserialize)]
struct TensorInfo {
    dtype: String,
    shape: Vec<usize>,
    data_offsets: (usize, usize),
}

pub(crate) struct Weights {
    bytes: Vec<u8>,
    data_start: usize,
    entries: FxHashMap<String, TensorInfo>,
}

impl Weights {
    pub(crate) fn load(files: &Files) -> Result<Self, Error> {
        Self::parse(files.read(WEIGHTS)?).ok_or_else(|| Error(format!("{WEIGHTS} is not a safetensors file")))
    }

    fn parse(bytes: Vec<u8>) -> Option<Self> {
        let data_start = usize::try_from(u64::from_le_bytes(*bytes.first_chunk()?)).ok()?.checked_add(8)?;
        let header: FxHashMap<String, serde_json::Value> =
            serde_json::from_slice(bytes.get(8..data_start)?).ok()?;
        let entries = header.into_iter().filter_map(|(name, entry)| {
            // A model with a head nests its encoder, and old checkpoints name a norm's tensors otherwise.
            let name = name.trim_start_matches("distilbert.").trim_start_matches("bert.");
            let name = name.replace(".gamma", ".weight").replace(".beta", ".bias");
            Some((name, serde_json::from_value(entry).ok()?))
        });
        Some(Self { entries: entries.collect(), bytes, data_start })
    }

    pub(crate) fn tensor(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
        let wrong = |fault: &str| Error(format!("the tensor {name} in {WEIGHTS} {fault}"));
        let entry = self.entries.get(name).ok_or_else(|| wrong("is missing"))?;
        if entry.dtype != "F32" || entry.shape != shape {
            return Err(wrong(&format!(
                "is {} {:?}, where F32 {shape:?} is needed",
                entry.dtype, entry.shape
            )));
        }
        let size = shape.iter().try_fold(size_of::<f32>(), |size, &side| size.checked_mul(side));
        let bytes = self.bytes[self.data_start..].get(entry.data_offsets.0..entry.data_offsets.1);
        let bytes = bytes.filter(|bytes| Some(bytes.len()) == size).ok_or_else(|| wrong("is cut off"))?;
        Ok(bytes.as_chunks().0.iter().map(|&number| f32::from_le_bytes(number)).collect())
    }
}
