//! Agile and Standard encryption, which wrap a package in a compound file.

use aes::Aes128;
use aes::cipher::{Array, BlockCipherEncrypt, KeyInit};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha1::Sha1;
use sha2::Sha512;

use super::{PASSWORD, SALT, TEXT, VERIFIER, assert_unlocks, hash, standard_header};
use crate::sheets::biff::{compound, wide};
use crate::support::{error_code, fixture, limitations, read, read_with_password, texts};

type Hash = fn(&[&[u8]]) -> Vec<u8>;

fn stretch(hash: Hash, password: &str, rounds: u32) -> Vec<u8> {
    (0..rounds).fold(hash(&[&SALT, &wide(password)]), |digest, round| hash(&[&round.to_le_bytes(), &digest]))
}

/// AES-128, chained from `iv` if there is one.
fn aes(key: &[u8], iv: Option<&[u8]>, plain: &[u8]) -> Vec<u8> {
    let (cipher, mut out) = (Aes128::new_from_slice(&key[..16]).unwrap(), Vec::new());
    for chunk in plain.chunks(16) {
        let before = iv.map_or(&[0; 16][..], |iv| out.last_chunk::<16>().map_or(iv, |last| last));
        let mut block = Array::from_fn(|index| chunk.get(index).unwrap_or(&0) ^ before[index]);
        cipher.encrypt_block(&mut block);
        out.extend_from_slice(&block);
    }
    out
}

fn wrap(info: &[u8], size: usize, encrypted: &[u8]) -> Vec<u8> {
    compound(&[("EncryptionInfo", info), ("EncryptedPackage", &[&(size as u64).to_le_bytes(), encrypted].concat())])
}

pub fn standard(package: &[u8], password: &str) -> Vec<u8> {
    let mut padded = hash::<Sha1>(&[&stretch(hash::<Sha1>, password, 50_000), &[0; 4]]);
    padded.resize(64, 0);
    let key = hash::<Sha1>(&[&padded.iter().map(|byte| byte ^ 0x36).collect::<Vec<_>>()]);
    let verifier = aes(&key, None, &[&VERIFIER[..], &hash::<Sha1>(&[&VERIFIER])].concat());
    wrap(&standard_header(0x24, 0x660E, 128, &verifier), package.len(), &aes(&key, None, package))
}

/// `edit` changes the description after the keys are made.
fn agile(package: &[u8], password: &str, edit: (&str, &str)) -> Vec<u8> {
    let (digest, key) = (stretch(hash::<Sha512>, password, 100), b"the package key!");
    let sealed = |constant: u64, value: &[u8]| {
        STANDARD.encode(aes(&hash::<Sha512>(&[&digest, &constant.to_be_bytes()]), Some(&SALT), value))
    };
    let cipher = format!(
        "saltSize='16' blockSize='16' keyBits='128' hashSize='64' cipherAlgorithm='AES' \
        cipherChaining='ChainingModeCBC' hashAlgorithm='SHA512' saltValue='{}'",
        STANDARD.encode(SALT)
    );
    let description = format!(
        "<encryption><keyData {cipher}/><keyEncryptors><keyEncryptor><encryptedKey spinCount='100' {cipher} \
        encryptedVerifierHashInput='{}' encryptedVerifierHashValue='{}' encryptedKeyValue='{}'/>\
        </keyEncryptor></keyEncryptors></encryption>",
        sealed(0xFEA7_D276_3B4B_9E79, &VERIFIER),
        sealed(0xD7AA_0F6D_3061_344E, &hash::<Sha512>(&[&VERIFIER])),
        sealed(0x146E_0BE7_ABAC_D0D6, key),
    );
    let segment = |(index, plain): (u32, &[u8])| aes(key, Some(&hash::<Sha512>(&[&SALT, &index.to_le_bytes()])), plain);
    let encrypted: Vec<u8> = (0..).zip(package.chunks(4_096)).flat_map(segment).collect();
    wrap(
        &[&[4, 0, 4, 0, 0x40, 0, 0, 0], description.replace(edit.0, edit.1).as_bytes()].concat(),
        package.len(),
        &encrypted,
    )
}

#[test]
fn standard_encryption() {
    assert_unlocks(|password| standard(&fixture("samples/sample.xlsx"), password));
}

#[test]
fn agile_encryption_of_every_kind_of_package() {
    for name in ["samples/sample.xlsx", "samples/sample.xlsb", "samples/sample.docx", "samples/sample.pptx"] {
        assert_unlocks(|password| agile(&fixture(name), password, ("", "")));
    }
}

#[test]
fn the_size_within_the_package_counts_and_not_the_containers() {
    let package = fixture("samples/sample.xlsx");
    let mut file = standard(&package, PASSWORD);
    let entry = file.chunks_mut(128).find(|entry| entry.starts_with(&wide("EncryptedPackage"))).unwrap();
    entry[121] += 8;
    let (reading, clean) = (read_with_password(&file, PASSWORD), read(&package, &[]));
    assert_eq!((texts(&reading), limitations(&reading)), (texts(&clean), limitations(&clean)));
}

#[test]
fn a_password_may_be_in_any_script() {
    let file = agile(&fixture("samples/sample.xlsx"), "пароль🏰", ("", ""));
    assert!(texts(&read_with_password(&file, "пароль🏰")).contains(&TEXT));
}

#[test]
fn unknown_ciphers_endless_rounds_and_rights_management_are_named() {
    let package = fixture("samples/sample.xlsx");
    for file in [
        agile(&package, PASSWORD, ("'AES'", "'RC2'")),
        agile(&package, PASSWORD, ("spinCount='100'", "spinCount='4000000000'")),
        compound(&[("EncryptedPackage", &package)]),
    ] {
        let reading = read_with_password(&file, PASSWORD);
        assert_eq!(error_code(&reading), "encrypted");
        assert!(reading["error"]["message"].as_str().unwrap().contains("kind of protection"), "{reading}");
    }
}
