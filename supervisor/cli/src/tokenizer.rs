//! Counts tokens with an embedding model's own `tokenizer.json`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use docmoat_supervisor::internal::Result;
use docmoat_supervisor::{ErrorCode, TokenCounter};
use tokenizers::{EncodeOptions, Override};

#[derive(Args)]
pub struct Tokenizer {
    /// An embedding model's tokenizer.json, for chunks whose budget is in its tokens
    #[arg(long, env = "DOCMOAT_TOKENIZER", value_name = "FILE")]
    tokenizer: Option<PathBuf>,
}

impl Tokenizer {
    pub fn load(&self) -> Result<Option<TokenCounter>> {
        let Some(path) = &self.tokenizer else { return Ok(None) };
        let tokenizer = tokenizers::from_file(path).map_err(|error| {
            let why: String = error.to_string().chars().filter(|sign| !sign.is_control()).take(200).collect();
            ErrorCode::BadRequest.error(format!("{path:?} is no tokenizer: {why}."), "Give the model's tokenizer.json.")
        })?;
        // The file may cut or pad every text to one length.
        let mut options = EncodeOptions::default();
        (options.padding, options.truncation) = (Override::Off, Override::Off);
        Ok(Some(Arc::new(move |text| {
            // A text that it cannot encode has at most a token for each byte.
            tokenizer
                .encode(text, &options)
                .wait()
                .map_or(text.len(), |all| all.iter().map(|own| own.ids().len()).sum())
        })))
    }
}
