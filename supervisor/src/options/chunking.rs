//! How a reading is cut into chunks.

use std::num::NonZeroU32;
use std::sync::Arc;

use crate::caps::{DEFAULT_CHUNK_CHARS, LEAST_CHUNK_SIZE};
use crate::error::{ErrorCode, Result};

/// Counts a text's tokens as an embedding model would, with any that it adds at the ends.
pub type TokenCounter = Arc<dyn Fn(&str) -> usize + Send + Sync>;

/// The budget of one chunk.
#[derive(Clone, Default)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
#[non_exhaustive]
pub struct Chunking {
    /// The most code points in a chunk, from 32 [default: 2000, unless the budget is in tokens]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub max_chars: Option<NonZeroU32>,
    /// The most tokens in a chunk, from 32. It takes a tokenizer
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub max_tokens: Option<NonZeroU32>,
    /// Start a chunk with up to this many code points, or tokens, of the prose before it under the same heading
    #[cfg_attr(feature = "clap", arg(long, value_name = "COUNT"))]
    pub overlap: Option<u32>,
    /// What counts those tokens.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub tokenizer: Option<TokenCounter>,
}

impl Chunking {
    pub(crate) fn most_chars(&self) -> Option<usize> {
        self.max_chars.map(|most| most.get() as usize).or(self.max_tokens.is_none().then_some(DEFAULT_CHUNK_CHARS))
    }

    pub(crate) fn most_tokens(&self) -> Option<usize> {
        self.max_tokens.map(|most| most.get() as usize)
    }

    pub(crate) fn validate(&self) -> Result {
        let refuse = |message, hint: &str| Err(ErrorCode::BadRequest.error(message, hint));
        let budget = self.most_tokens().or(self.most_chars()).unwrap_or_default();
        if self.max_tokens.is_some() && self.tokenizer.is_none() {
            refuse(
                "A budget in tokens needs a tokenizer.",
                "Give --tokenizer the model's tokenizer.json, on the server if there is one.",
            )
        } else if budget.min(self.most_chars().unwrap_or(budget)) < LEAST_CHUNK_SIZE {
            refuse("The budget of a chunk is too small.", &format!("Give at least {LEAST_CHUNK_SIZE}."))
        } else if self.overlap.unwrap_or(0) as usize > budget / 2 {
            refuse("The overlap is more than half of a chunk.", "Lower it, or raise the budget.")
        } else {
            Ok(())
        }
    }
}
