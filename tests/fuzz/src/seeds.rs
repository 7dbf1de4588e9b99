//! Each target's first inputs, made from the project's samples so that they follow the protocol as it changes.

use std::fs;
use std::path::Path;

use docmoat_protocol::{Contents, Handover, Request};

use crate::Target;
use crate::wire::{self, encoded};

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/samples");
const FLAT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/seeds/flat");

const QUERIES: [&str; 8] = [
    "sections=2-3&max_chars=20&max_blocks=2&format=markdown&fence=true",
    "pages=2-&concealed=include&revisions=show&encoding=utf-8&delimiter=tab&name=a.csv&bare=1&format=text",
    "limits=default&max_input=1GiB&max_output=4kB&max_memory=1MB&timeout=1.5&max_sections=2&max_depth=999",
    "q=w%C3%B6rds&max_matches=1&max_entries=9&max_expansion=1TB&whole&attachment=1",
    "max_chars=7\n\0\0\0\0\0\0\0\x03\x01",
    "cursor=cAAAA",
    "sections=1,'Summary',3-4&main&attachments=list&attachment=2.1&markdown=true",
    "heading=3.2&printed=iv-ix&range=Budget!A1:F200&formulas&max_chars=40&overlap=8&all_words&q=a+b",
];

pub fn write(target: Target, corpus: &Path) {
    let named = |entry: fs::DirEntry| (entry.path(), fs::read(entry.path()).unwrap());
    let samples = fs::read_dir(SAMPLES).unwrap().map(Result::unwrap).map(named);
    let seeds: Vec<Vec<u8>> = match target {
        Target::Worker => {
            samples.map(|(_, it)| [encoded(&[wire::setup()]), encoded(&[whole_read(&it)]), it].concat()).collect()
        }
        Target::Stream => samples.map(|(_, sample)| answer_to(sample)).collect(),
        Target::Frames => (0..256).map(|seed| noise(seed, 400)).collect(),
        Target::Options => QUERIES.map(Vec::from).into(),
        Target::Flat => fs::read_dir(FLAT).unwrap().map(|entry| named(entry.unwrap()).1).collect(),
        Target::Document(format) => samples
            .filter(|(path, _)| path.extension().is_some_and(|it| it == format.name()))
            .map(|(_, it)| it)
            .collect(),
    };
    for (index, seed) in seeds.iter().enumerate() {
        fs::write(corpus.join(format!("seed-{index}")), seed).unwrap();
    }
}

fn whole_read(document: &[u8]) -> Request {
    Request { handover: Some(Handover { first: 1, contents: Contents::Files }), ..wire::request(document) }
}

fn answer_to(document: Vec<u8>) -> Vec<u8> {
    let mut stream = encoded(&[wire::ready()]);
    docmoat_worker::answer(&whole_read(&document), document, &mut stream);
    stream
}

fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}
