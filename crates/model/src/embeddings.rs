//! Vectors from an OpenAI-compatible `/embeddings`.

use affiant_core::{Error, ErrorCode};
use serde::Deserialize;
use serde_json::json;

use crate::client::Client;
use crate::endpoint::Endpoint;

#[derive(Deserialize)]
struct Reply {
    data: Vec<Vector>,
}

#[derive(Deserialize)]
struct Vector {
    #[serde(default)]
    index: usize,
    embedding: Vec<f32>,
}

impl Client {
    pub(crate) fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Error> {
        let chat = self.endpoint();
        let url = chat.url.to_string().replacen("/chat/completions", "/embeddings", 1);
        let endpoint = Endpoint { url: url.parse().expect("only its path has changed"), ..chat.clone() };
        let response =
            self.http.post(&endpoint, &json!({"model": chat.model, "input": texts}).to_string())?;
        let mut data =
            serde_json::from_str::<Reply>(&response.body).map(|reply| reply.data).unwrap_or_default();
        data.sort_by_key(|vector| vector.index);
        let is_even = |vector: &Vector| {
            !vector.embedding.is_empty() && vector.embedding.len() == data[0].embedding.len()
        };
        if data.len() != texts.len() || !data.iter().all(is_even) {
            let message = format!(
                "the endpoint at {} did not give a vector for each text ({}); check --embeddings-url \
                 and --embeddings",
                chat.host(),
                response.summary()
            );
            return Err(Error::new(ErrorCode::Endpoint, message));
        }
        Ok(data.into_iter().map(|vector| vector.embedding).collect())
    }
}
