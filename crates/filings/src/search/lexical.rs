//! BM25 over one filing's passages, with tantivy.

use std::path::Path;

use tantivy::collector::TopDocs;
use tantivy::query::BooleanQuery;
use tantivy::schema::{IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions, Value};
use tantivy::tokenizer::TokenizerManager;
use tantivy::{Index, ReloadPolicy, Searcher, TantivyDocument, Term};

use crate::filing::Filing;

const TOKENIZER: &str = "en_stem";
const MEMORY: usize = 15 << 20;

/// A text's terms as the index has them, each with the word that it comes from.
pub(crate) fn terms(text: &str) -> Vec<(String, &str)> {
    let (mut analyzer, mut terms) =
        (TokenizerManager::default().get(TOKENIZER).expect("it is built in"), Vec::new());
    let mut stream = analyzer.token_stream(text);
    while let Some(token) = stream.next() {
        terms.push((token.text.clone(), &text[token.offset_from..token.offset_to]));
    }
    terms
}

pub(crate) struct Lexical(Searcher);

impl Lexical {
    pub(crate) fn open(folder: &Path) -> tantivy::Result<Self> {
        Self::over(&Index::open_in_dir(folder)?)
    }

    fn over(index: &Index) -> tantivy::Result<Self> {
        Ok(Self(index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?.searcher()))
    }

    /// Without a folder it is built in memory.
    pub(crate) fn build(filing: &Filing, folder: Option<&Path>) -> tantivy::Result<Self> {
        let mut schema = Schema::builder();
        let indexing = TextFieldIndexing::default()
            .set_tokenizer(TOKENIZER)
            .set_index_option(IndexRecordOption::WithFreqs);
        let text = schema.add_text_field("text", TextOptions::default().set_indexing_options(indexing));
        let number = schema.add_u64_field("passage", STORED);
        let index = match folder {
            Some(folder) => Index::create_in_dir(folder, schema.build())?,
            None => Index::create_in_ram(schema.build()),
        };
        let mut writer = index.writer_with_num_threads(1, MEMORY)?;
        for at in 0..filing.passages.len() {
            writer.add_document(tantivy::doc!(text => filing.text_of(at), number => at as u64))?;
        }
        writer.commit()?;
        Self::over(&index)
    }

    fn term(&self, term: &str) -> Term {
        Term::from_field_text(self.0.schema().get_field("text").expect("it is in the schema"), term)
    }

    /// How many passages hold a term.
    pub(crate) fn count(&self, term: &str) -> u64 {
        self.0.doc_freq(&self.term(term)).unwrap_or(0)
    }

    /// The best passages with their scores, the best first.
    pub(crate) fn search(&self, terms: &[String], most: usize) -> tantivy::Result<Vec<(usize, f32)>> {
        let query = BooleanQuery::new_multiterms_query(terms.iter().map(|it| self.term(it)).collect());
        let number = self.0.schema().get_field("passage")?;
        let hit = |(score, address)| {
            let document: TantivyDocument = self.0.doc(address)?;
            Ok((document.get_first(number).and_then(|it| it.as_u64()).unwrap_or(0) as usize, score))
        };
        self.0.search(&query, &TopDocs::with_limit(most).order_by_score())?.into_iter().map(hit).collect()
    }
}
