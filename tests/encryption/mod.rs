//! Office files that need a password.

pub mod packages;
mod streams;

use crate::support::{error_code, read, read_with_password, texts};

const PASSWORD: &str = "drawbridge";
const EXCEL_DEFAULT_PASSWORD: &str = "VelvetSweatshop";
const SALT: [u8; 16] = *b"salt of the moat";
const VERIFIER: [u8; 16] = *b"any random bytes";
const TEXT: &str = "The moat holds.";

/// Checks a file that `encrypt` makes: with its password, a wrong one, none, and Excel's own.
#[track_caller]
fn assert_unlocks(encrypt: impl Fn(&str) -> Vec<u8>) {
    let file = encrypt(PASSWORD);
    assert!(texts(&read_with_password(&file, PASSWORD)).concat().contains(TEXT));
    for (reading, cause) in [(read(&file, &[]), "needs a password"), (read_with_password(&file, "portcullis"), "wrong")]
    {
        assert_eq!(error_code(&reading), "encrypted");
        assert!(reading["error"]["message"].as_str().unwrap().contains(cause), "{reading}");
    }
    assert!(texts(&read(&encrypt(EXCEL_DEFAULT_PASSWORD), &[])).concat().contains(TEXT));
}

fn hash<D: sha2::Digest>(parts: &[&[u8]]) -> Vec<u8> {
    D::digest(parts.concat()).to_vec()
}

/// The header of Standard encryption and of CryptoAPI, with the verifier and its hash as they are encrypted.
fn standard_header(flags: u32, algorithm: u32, key_bits: u32, encrypted: &[u8]) -> Vec<u8> {
    let fields = [0x0002_0003, flags, 34, flags, 0, algorithm, 0x8004, key_bits, 0, 0, 0].map(u32::to_le_bytes);
    [fields.as_flattened(), &[0, 0, 16, 0, 0, 0], &SALT, &encrypted[..16], &[20, 0, 0, 0], &encrypted[16..]].concat()
}
