//! What a file's name suggests where its bytes cannot tell. The worker never sees the name.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum NameHint {
    #[default]
    None,
    Csv,
    Tsv,
    Html,
    Eml,
    /// A name that promises plain text.
    Text,
    Markdown,
    /// A program, or settings or data that a program reads.
    SourceCode,
}

/// A name with no dot, such as `Makefile`, is its own ending.
const ENDINGS: [(NameHint, &str); 7] = [
    (NameHint::Csv, "csv"),
    (NameHint::Tsv, "tsv tab"),
    (NameHint::Html, "html htm xhtml"),
    (NameHint::Eml, "eml"),
    (NameHint::Text, "txt text log"),
    (NameHint::Markdown, "md markdown mdown mkd mdx rmd qmd"),
    (
        NameHint::SourceCode,
        "c h cc cpp cxx hh hpp cs m mm ino go rs zig swift java kt kts scala groovy gradle clj dart py pyi rb pl pm \
         perl php lua r jl hs lhs hsc ml ex exs erl lisp el scm f90 pas vb asm js mjs cjs jsx ts tsx vue svelte css \
         scss sass less sh bash zsh fish bat cmd ps1 sql plsql db2 graphql proto tf nix tex diff patch cmake mk \
         makefile dockerfile containerfile json jsonl ndjson ipynb yaml yml toml ini cfg conf nginxconf env \
         properties xml xsd xsl xslt svg",
    ),
];

impl NameHint {
    /// What a file's name suggests.
    pub fn of(name: &str) -> Self {
        let ending = name.rsplit(['.', '/']).next().unwrap_or_default();
        let is_listed = |endings: &str| endings.split(' ').any(|known| known.eq_ignore_ascii_case(ending));
        ENDINGS.iter().find(|(_, endings)| is_listed(endings)).map_or(Self::None, |(hint, _)| *hint)
    }
}
