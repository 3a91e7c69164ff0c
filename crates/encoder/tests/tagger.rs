//! Runs a tiny model whose weights are set so that it tags one word.

use std::fs;
use std::path::Path;

use affiant_encoder::{Hub, Tagger, words};
use serde_json::json;
use tempfile::TempDir;

const VOCABULARY: [&str; 7] = ["[UNK]", "[CLS]", "[SEP]", "the", "Ada", "Quill", "##on"];

fn model() -> TempDir {
    let mut tensors: Vec<(String, Vec<usize>, Vec<f32>)> = Vec::new();
    let mut add = |name: &str, shape: &[usize], values: &[f32]| {
        let values = values.iter().copied().cycle().take(shape.iter().product()).collect();
        tensors.push((name.to_owned(), shape.to_vec(), values));
    };
    let embeddings = VOCABULARY.map(|word| if word == "Quill" { [0.0, 1.0] } else { [1.0, 0.0] });
    add("distilbert.embeddings.word_embeddings.weight", &[7, 2], embeddings.as_flattened());
    add("distilbert.embeddings.position_embeddings.weight", &[32, 2], &[0.0]);
    for name in
        ["attention.q_lin", "attention.k_lin", "attention.v_lin", "attention.out_lin", "ffn.lin1", "ffn.lin2"]
    {
        add(&format!("distilbert.transformer.layer.0.{name}.weight"), &[2, 2], &[0.0]);
        add(&format!("distilbert.transformer.layer.0.{name}.bias"), &[2], &[0.0]);
    }
    for name in
        ["embeddings.LayerNorm", "transformer.layer.0.sa_layer_norm", "transformer.layer.0.output_layer_norm"]
    {
        add(&format!("distilbert.{name}.weight"), &[2], &[1.0]);
        add(&format!("distilbert.{name}.bias"), &[2], &[0.0]);
    }
    add("classifier.weight", &[2, 2], &[4.0, 0.0, 0.0, 4.0]);
    add("classifier.bias", &[2], &[0.0]);

    let (mut header, mut data) = (json!({}), Vec::new());
    for (name, shape, values) in tensors {
        let start = data.len();
        data.extend(values.into_iter().flat_map(f32::to_le_bytes));
        header[name] = json!({"dtype": "F32", "shape": shape, "data_offsets": [start, data.len()]});
    }
    let header = header.to_string().into_bytes();
    let config = json!({"model_type": "distilbert", "activation": "gelu", "dim": 2, "hidden_dim": 2, "n_heads": 1,
        "n_layers": 1, "max_position_embeddings": 32, "vocab_size": 7, "id2label": {"0": "O", "1": "B-PER"}});
    let folder = TempDir::new().unwrap();
    let write = |name, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    write("model.safetensors", &[&(header.len() as u64).to_le_bytes(), &header[..], &data].concat());
    write("config.json", config.to_string().as_bytes());
    write("tokenizer_config.json", br#"{"do_lower_case": false}"#);
    write("vocab.txt", VOCABULARY.join("\n").as_bytes());
    folder
}

fn load(folder: &Path) -> Result<Tagger, String> {
    let hub = Hub { endpoint: String::new(), cache: folder.to_owned(), offline: true };
    let files = hub.get(folder.to_str().unwrap(), &|_, _, _| ()).unwrap();
    Tagger::load(&files).map_err(|error| error.to_string())
}

#[test]
fn every_word_of_a_long_text_gets_its_own_label() {
    let word =
        |at: usize| ["Quillon", "the", "Adaonon", "?"][if at.is_multiple_of(7) { 0 } else { 1 + at % 3 }];
    let texts = [0, 1, 20, 900].map(|length| (0..length).map(|at| word(at).to_owned()).collect::<Vec<_>>());
    for (text, tagged) in texts.iter().zip(load(model().path()).unwrap().tag(&texts)) {
        let expected: Vec<bool> = text.iter().map(|word| word == "Quillon").collect();
        assert_eq!(tagged.iter().map(|odds| odds[1] > 0.9).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn words_are_cut_into_known_pieces() {
    let (tagger, text) = (load(model().path()).unwrap(), "Qu\u{AD}illon, the\tQuills");
    let pieces: Vec<_> = words(text).into_iter().map(|word| tagger.tokenizer().pieces(&text[word])).collect();
    assert_eq!(pieces, [vec![5, 6], vec![0], vec![3], vec![0]]);
}

#[test]
fn a_damaged_model_is_refused() {
    let refusal = |name: &str, change: &dyn Fn(Vec<u8>) -> Vec<u8>| {
        let folder = model();
        let path = folder.path().join(name);
        fs::write(&path, change(fs::read(&path).unwrap())).unwrap();
        load(folder.path()).err().unwrap()
    };
    let swap =
        |from, to| move |bytes| String::from_utf8(bytes).unwrap().replace::<&str>(from, to).into_bytes();
    assert!(refusal("model.safetensors", &|bytes| bytes[..bytes.len() - 1].to_vec()).contains("cut off"));
    assert!(refusal("model.safetensors", &|_| vec![0xFF; 20]).contains("not a safetensors file"));
    assert!(refusal("config.json", &swap("distilbert", "gpt2")).contains("only bert and distilbert"));
    assert!(refusal("vocab.txt", &swap("the", "the\na")).contains("more tokens"));
}
