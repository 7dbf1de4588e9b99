//! Files within a file.

mod archives;
mod bombs;
mod doors;
mod mail;
mod objects;
mod single_xml;

use serde_json::Value;

/// Each attachment as the values of those of `keys` that it has, and then its error's code, parted by ` · `.
fn listed(reading: &Value, keys: &[&str]) -> Vec<String> {
    let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let entry = |own: &Value| {
        let values = keys.iter().map(|key| &own[key]).chain([&own["error"]["code"]]);
        values.filter(|value| !value.is_null()).map(word).collect::<Vec<_>>().join(" · ")
    };
    reading["attachments"].as_array().unwrap_or_else(|| panic!("none in {reading}")).iter().map(entry).collect()
}

fn gzip(content: &[u8]) -> Vec<u8> {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    std::io::Write::write_all(&mut packed, content).unwrap();
    packed.finish().unwrap()
}

/// A tar file of these members, each with the letter of its kind.
fn tar(members: &[(&str, u8, &[u8])]) -> Vec<u8> {
    let mut tape = Vec::new();
    for (name, kind, content) in members {
        let mut header = [0; 512];
        header[..name.len()].copy_from_slice(name.as_bytes());
        header[124..135].copy_from_slice(format!("{:011o}", content.len()).as_bytes());
        header[148..156].fill(b' ');
        header[156] = *kind;
        let sum: u32 = header.iter().copied().map(u32::from).sum();
        header[148..155].copy_from_slice(format!("{sum:06o}\0").as_bytes());
        tape.extend([&header, *content].concat());
        tape.resize(tape.len().next_multiple_of(512), 0);
    }
    [tape, vec![0; 1024]].concat()
}
