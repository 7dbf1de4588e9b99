use std::path::{Path, PathBuf};

use docmoat_supervisor::{OcrModels, Reader, Settings};
use image::{Rgb, imageops};
use serde_json::Value;

use super::*;
use crate::pdf::build::{Pdf, line, one_page, text};
use crate::support::server::Server;
use crate::support::*;

const SENTENCE: &str = "The water stands at its usual level on every side.";

pub fn models() -> String {
    std::env::var("DOCMOAT_OCR_MODELS").expect("DOCMOAT_OCR_MODELS names the folder of OCR models")
}

fn ocr(document: &[u8], mode: &str, args: &[&str]) -> Value {
    read(document, &[&["--ocr", mode, "--ocr-models", &models(), "--timeout", "900"], args].concat())
}

/// A page with this content, at 200 dots to the inch.
fn scan(content: &str, region: &str) -> RgbImage {
    render(&one_page(content, ""), &["--zoom", "2.78", "--region", region]).0
}

fn at(x: u32, y: u32, words: &str) -> String {
    format!("BT /F 11 Tf {x} {y} Td ({words}) Tj ET\n")
}

/// Turned about its middle.
fn skewed(image: &RgbImage, degrees: f32) -> RgbImage {
    let ((sin, cos), middle) =
        (degrees.to_radians().sin_cos(), [image.width() as f32 / 2.0, image.height() as f32 / 2.0]);
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let (x, y) = (x as f32 - middle[0], y as f32 - middle[1]);
        let (x, y) = (middle[0] + x * cos + y * sin, middle[1] + y * cos - x * sin);
        imageops::interpolate_bilinear(image, x, y).unwrap_or(Rgb(WHITE))
    })
}

#[test]
fn without_usable_models_the_error_sends_the_user_to_their_makers() {
    let (folder, photo) = (tempfile::tempdir().unwrap(), fixture("samples/sample.png"));
    let path = folder.path().to_str().unwrap();
    let fails_saying = |args: &[&str], words: &str| {
        let error = &read(&photo, &[&["--ocr", "auto"], args].concat())["error"];
        assert!(error["code"] == "bad_request" && error["message"].as_str().unwrap().contains(words), "{error}");
        assert!(error["hint"].as_str().unwrap().contains("PaddlePaddle"));
    };
    fails_saying(&[], "started without them");
    fails_saying(&["--ocr-models", &format!("{path}/none")], "cannot be read");
    std::fs::write(folder.path().join("small_det.onnx"), "not a model").unwrap();
    fails_saying(&["--ocr-models", path], "no .onnx file with `rec`");
    std::fs::write(folder.path().join("small_rec.onnx"), "not a model").unwrap();
    fails_saying(&["--ocr-models", path], "damaged");
    // A worker for OCR reads text as any other does, and does not load the models for it.
    let pdf = one_page(line(400, SENTENCE), "");
    assert_eq!(texts(&read(&pdf, &["--ocr", "auto", "--ocr-models", path])), [SENTENCE]);
    std::fs::write(folder.path().join("tiny_rec.onnx"), "").unwrap();
    fails_saying(&["--ocr-models", path], "more than one");

    assert_eq!(Server::start(&[]).post("/v1/read?ocr=auto", &photo).refusal(), (400, "bad_request"));
    assert_eq!(
        docmoat().args(["serve", "--listen", "127.0.0.1:0", "--ocr", "auto"]).output().unwrap().status.code(),
        Some(2)
    );
}

/// No server starts with these models, and `check` fails on them.
#[track_caller]
fn assert_refused_at_start(folder: &Path, args: &[&str], words: &str) {
    let commands: [&[&str]; 3] =
        [&["check"], &["serve", "--listen", "127.0.0.1:0", "--exit-on-stdin-close"], &["mcp", "--root", "."]];
    for command in commands {
        let run = feed(docmoat().args(command).args(args).env("DOCMOAT_OCR_MODELS", folder), b"");
        assert!(run.status == 2 && run.stderr.contains(words), "{command:?}: {}", run.stderr);
        assert!(!run.stderr.contains("listening"));
    }
}

#[tokio::test]
async fn damaged_models_are_found_at_start() {
    let folder = folder_with(&[("det.onnx", b"not a model"), ("rec.onnx", b"not a model")]);
    assert_refused_at_start(folder.path(), &[], "damaged");
    let mut settings = Settings::new(EXECUTABLE);
    settings.ocr_models = Some(OcrModels::load(folder.path()).unwrap());
    assert!(Reader::new(settings).check().await.unwrap_err().message.contains("damaged"));
}

/// The model for `det` or `rec`.
pub fn model_path(kind: &str) -> PathBuf {
    let mut files = Path::new(&models()).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let model = files.find(|path| path.file_name().unwrap().to_str().unwrap().contains(kind)).unwrap();
    if model.is_dir() { model.join("inference.onnx") } else { model }
}

#[test]
#[ignore = "needs the OCR models"]
fn models_that_load_and_cannot_read_are_found_at_start() {
    let report = feed(docmoat().args(["check", "--format", "json", "--ocr-models", &models()]), b"").json();
    assert!(report["ok"] == true && report["tasks"][1]["task"] == "OCR", "{report}");
    assert_refused_at_start(models().as_ref(), &["--max-memory", "90MiB"], "Raise --max-memory");

    let [detection, mut recognition] = ["det", "rec"].map(|kind| std::fs::read(model_path(kind)).unwrap());
    let swapped = folder_with(&[("det.onnx", &recognition), ("rec.onnx", &detection)]);
    assert_refused_at_start(swapped.path(), &[], "not PP-OCR models");
    // Another list of characters, of the same length.
    let list = recognition.windows(6).rposition(|bytes| bytes == b"\nm\nn\no").unwrap();
    recognition.swap(list + 1, list + 3);
    let mismatched = folder_with(&[("det.onnx", &detection), ("rec.onnx", &recognition)]);
    assert_refused_at_start(mismatched.path(), &[], "misread");
}

#[test]
#[ignore = "needs the OCR models"]
fn the_sample_of_every_picture_format_is_read() {
    for format in ["jpeg", "png", "gif", "webp", "bmp", "tiff", "heic"] {
        let reading = ocr(&fixture(&format!("samples/sample.{format}")), "auto", &[]);
        assert_eq!((texts(&reading), statuses(&reading)), (vec!["The moat holds."], vec!["ocr"]), "{format}");
        assert_eq!(limitations(&reading), ["ocr_unverified"]);
        assert!(reading["limitations"][0]["message"].as_str().unwrap().contains("confidence of 9"), "{reading}");
    }
}

#[test]
#[ignore = "needs the OCR models"]
fn auto_reads_the_scans_and_force_reads_every_page() {
    let mut pdf = Pdf::default();
    pdf.page(line(400, "A page of text.") + "1 g " + &line(300, "White on white."), "", "");
    add_scan(&mut pdf, &scan(&line(400, SENTENCE), "0,0,600,800"));
    let auto = ocr(&pdf.bytes(), "auto", &[]);
    assert_eq!((statuses(&auto), texts(&auto)), (vec!["text", "ocr"], vec!["A page of text.", SENTENCE]));
    let bbox =
        |reading: &Value, index: usize| serde_json::from_value::<[f32; 4]>(blocks(reading)[index]["bbox"].clone());
    let (found, typeset) = (bbox(&auto, 1).unwrap(), bbox(&read(&one_page(line(400, SENTENCE), ""), &[]), 0).unwrap());
    assert!(found.iter().zip(typeset).all(|(one, other)| (one - other).abs() < 3.0), "{found:?} {typeset:?}");

    let forced = ocr(&pdf.bytes(), "force", &["--pages", "1"]);
    assert_eq!((statuses(&forced), texts(&forced)), (vec!["ocr"], vec!["A page of text."]));
    assert!(limitations(&forced).contains(&"concealed_text_withheld"));
    assert_ne!(forced["parser_version"], pdf.read()["parser_version"]);
}

#[test]
#[ignore = "needs the OCR models"]
fn a_page_reads_the_same_sideways_upside_down_skewed_or_inverted() {
    let lines = [SENTENCE, "The drawbridge was raised and lowered without fault."];
    let page = scan(&(line(400, lines[0]) + &line(360, lines[1])), "40,320,360,200");
    let mut inverted = page.clone();
    imageops::invert(&mut inverted);
    let turned = [imageops::rotate90(&page), imageops::rotate180(&page), imageops::rotate270(&skewed(&page, 3.0))];
    for (case, image) in turned.into_iter().chain([skewed(&page, -12.0), inverted]).enumerate() {
        let photo = encode(image, ImageFormat::Png);
        let reading = ocr(&photo, "auto", &[]);
        assert_eq!(text(&reading), lines.join(" "), "case {case}");
        // Each box lies on the picture as it came.
        let (part, _) = render(&photo, &["--region", &blocks(&reading)[0]["bbox"].to_string()]);
        assert!(text(&ocr(&encode(part, ImageFormat::Png), "auto", &[])).contains("usual level"), "case {case}");
    }
}

#[test]
#[ignore = "needs the OCR models"]
fn headings_columns_and_tables_are_found_on_a_scan() {
    let left = [
        "The northern wall was inspected from",
        "the water, and no stone was found to",
        "be loose or missing along its length.",
    ];
    let right = [
        "On the southern side the reeds have",
        "grown thick, and they should be cut",
        "back before the end of the summer.",
    ];
    let mut content = "BT /F 20 Tf 72 720 Td (Inspection) Tj ET\n".to_owned();
    for (y, (left, right)) in [690, 676, 662].into_iter().zip(left.iter().zip(right)) {
        content += &(at(72, y, left) + &at(290, y, right));
    }
    let rows = [["Side", "Depth", "State"], ["North", "3.2 m", "Sound"], ["East", "2.9 m", "Dredged"]];
    for (y, row) in [600, 578, 556].into_iter().zip(rows) {
        for (x, cell) in [72, 192, 312].into_iter().zip(row) {
            content += &(format!("0.5 w {x} {y} 120 22 re S\n") + &at(x + 6, y + 7, cell));
        }
    }
    let reading = ocr(&encode(skewed(&scan(&content, "40,30,480,260"), 1.5), ImageFormat::Png), "auto", &[]);
    let prose = ["Inspection".into(), left.join(" "), right.join(" ")];
    assert_eq!(texts(&reading), [prose, rows.map(|row| row.join("\t"))].concat());
    assert_eq!([0, 1, 3].map(|index| &blocks(&reading)[index]["kind"]), ["heading", "paragraph", "row"]);
}

#[test]
#[ignore = "needs the OCR models"]
fn a_leader_of_dots_costs_no_letter_and_adds_none() {
    let entries = [
        ("Safety worksheet", "3"),
        ("Tidal cells", "104"),
        ("Lab", "117"),
        ("use", "7"),
        ("Tax", "42"),
        ("Q", "9"),
        ("IV", "108"),
        ("gyp", "11"),
    ];
    let rows = entries.iter().zip((580..=720).rev().step_by(20)).map(|((title, page), y)| {
        // The dots stop short of the number, whatever the title's width.
        format!("q 0 0 398 792 re W n {} Q\n", at(72, y, &format!("{title}{}", ".".repeat(120)))) + &at(400, y, page)
    });
    let content: String = rows.collect();
    let reading = ocr(&encode(scan(&content, "40,40,420,200"), ImageFormat::Png), "auto", &[]);
    let text = texts(&reading).join(" ");
    let words: Vec<&str> = text.split([' ', '\t', '\n', '.']).filter(|word| !word.is_empty()).collect();
    assert_eq!(words.join(" "), entries.map(|(title, page)| format!("{title} {page}")).join(" "), "{text}");
    assert_eq!(blocks(&reading).len(), entries.len(), "{text}");
}

#[test]
#[ignore = "needs the OCR models"]
fn the_heavy_dots_of_a_black_type_are_a_leader_too() {
    let dots: String = (0..60).map(|dot| format!("{} 720 2.8 2.8 re f\n", 150.0 + 4.2 * f64::from(dot))).collect();
    let content = at(72, 720, "Safety worksheet") + &format!("1 0 0 1 8 0 cm {dots}") + &at(406, 720, "42");
    let reading = ocr(&encode(scan(&content, "40,40,420,70"), ImageFormat::Png), "auto", &[]);
    assert!(text(&reading).contains("Safety worksheet") && text(&reading).contains("42"), "{reading}");
    assert_eq!(limitations(&reading), ["ocr_unverified"]);
}

/// The recognition model, as if it had never met `a` to `z`: they are gone from its list, and it never reads them.
fn without_small_letters(model: &[u8]) -> Vec<u8> {
    let find = |bytes: &[u8]| model.windows(bytes.len()).rposition(|it| it == bytes).unwrap();
    let (list, letters) = (find(b"character") + "character".len(), find(b"a\nb\nc\n"));
    let first_class = 1 + model[list + 4..letters].iter().filter(|byte| **byte == b'\n').count();
    // After the tensor's name come the tag and the length of its floats.
    let biases = find(b"linear_8.b_0\x4a") + "linear_8.b_0".len() + 4;
    let mut model = model.to_vec();
    for letter in 0..26 {
        model[letters + 2 * letter] = b'?';
        model[biases + 4 * (first_class + letter)..][..4].copy_from_slice(&(-1e3_f32).to_le_bytes());
    }
    model
}

/// The line with which `docmoat check` proves a script's model.
fn line_in(script: &str) -> RgbImage {
    decode(&fixture(&format!("../supervisor/src/check/scripts/{script}.png")))
}

#[test]
#[ignore = "needs the OCR models"]
fn a_line_in_a_script_that_no_model_knows_is_reported_and_left_out() {
    for script in ["arabic", "cyrillic", "devanagari", "korean"] {
        let mut page = scan(&line(400, SENTENCE), "40,360,360,100");
        imageops::overlay(&mut page, &line_in(script), 60, 160);
        let reading = ocr(&encode(page, ImageFormat::Png), "auto", &[]);
        assert_eq!(texts(&reading), [SENTENCE], "{script}");
        // One short line may be too little to tell from a smudge.
        assert!(matches!(limitations(&reading)[0], "ocr_unknown_script" | "ocr_illegible"), "{reading}");
    }
    let alone = ocr(&encode(line_in("cyrillic"), ImageFormat::Png), "auto", &[]);
    assert_eq!((texts(&alone).len(), limitations(&alone)), (0, vec!["ocr_unknown_script"]));
    assert!(alone["limitations"][0].to_string().contains("models install --script"), "{alone}");
}

#[test]
#[ignore = "needs the OCR models"]
fn rules_and_blanks_to_fill_in_are_no_unknown_script() {
    let content = at(72, 720, "Name ______________________________") + &at(72, 690, "Depth --------------------- 3 m");
    let reading = ocr(&encode(scan(&content, "40,40,420,100"), ImageFormat::Png), "auto", &[]);
    assert!(text(&reading).contains("Name") && text(&reading).contains("Depth"), "{reading}");
    assert_eq!(limitations(&reading), ["ocr_unverified"]);
}

#[test]
#[ignore = "needs the OCR models"]
fn a_line_goes_to_the_model_that_reads_it() {
    let [detection, recognition] = ["det", "rec"].map(|kind| std::fs::read(model_path(kind)).unwrap());
    let capitals = without_small_letters(&recognition);
    let alone = folder_with(&[("det.onnx", &detection), ("rec.onnx", &capitals)]);
    let both = folder_with(&[("det.onnx", &detection), ("rec.onnx", &capitals), ("korean_rec.onnx", &recognition)]);
    let page = scan(&(line(400, "NORTH WALL 12") + &line(360, SENTENCE)), "40,360,360,100");
    let photo = encode(imageops::rotate180(&page), ImageFormat::Png);
    let by = |folder: &Path| read(&photo, &["--ocr-models", folder.to_str().unwrap(), "--timeout", "900"]);
    assert!(!text(&by(alone.path())).contains("water"));
    let reading = by(both.path());
    assert_eq!((texts(&reading), limitations(&reading)), (vec!["NORTH WALL 12", SENTENCE], vec!["ocr_unverified"]));
}

#[test]
#[ignore = "needs the OCR models"]
fn small_print_on_a_whole_page_is_read() {
    let content: String =
        (0..8).map(|row| format!("BT /F 6 Tf 72 {} Td ({SENTENCE}) Tj ET\n", 720 - 7 * row)).collect();
    let reading = ocr(&encode(scan(&content, "0,0,612,792"), ImageFormat::Png), "auto", &[]);
    assert_eq!(texts(&reading).join(" ").replace('\n', " "), [SENTENCE; 8].join(" "));
}

#[test]
#[ignore = "needs the OCR models"]
fn a_picture_with_no_text_says_that_it_was_not_read() {
    let reading = ocr(&picture("camera.png"), "auto", &[]);
    assert_eq!((texts(&reading).len(), limitations(&reading)), (0, vec!["pictures_not_read"]));
}

#[test]
#[ignore = "needs the OCR models"]
fn a_scan_that_outlasts_the_deadline_gives_the_pages_finished_and_a_cursor() {
    let mut pdf = Pdf::default();
    for page in 1..=3 {
        pdf.page(line(20, &format!("Leaf {page}")), "", "/MediaBox [50 0 200 50]");
    }
    let pdf = pdf.bytes();
    let first = ocr(&pdf, "force", &["--ocr-timeout", "0.001"]);
    assert_eq!(texts(&first), ["Leaf 1"]);
    assert!(limitations(&first).contains(&"ocr_unfinished") && first["coverage"]["delivered"]["complete"] == false);
    let cursor = first["next_cursor"].as_str().unwrap();
    assert_eq!(texts(&ocr(&pdf, "force", &["--cursor", cursor, "--max-blocks", "1"])), ["Leaf 2"]);
    assert_eq!(error_code(&read(&pdf, &["--cursor", cursor])), "stale_cursor");
}

#[test]
#[ignore = "needs the OCR models"]
fn a_server_takes_the_makers_folders_and_has_its_own_default() {
    let folder = tempfile::tempdir().unwrap();
    for kind in ["det", "rec"] {
        let model = model_path(kind);
        let own = folder.path().join(format!("PP-OCRv6_small_{kind}_onnx"));
        std::fs::create_dir(&own).unwrap();
        std::fs::copy(&model, own.join("inference.onnx")).unwrap();
        let _ = std::fs::copy(model.with_extension("yml"), own.join("inference.yml"));
    }
    let server = Server::start(&["--ocr", "auto", "--ocr-models", folder.path().to_str().unwrap(), "--timeout", "900"]);
    let photo = fixture("samples/sample.png");
    assert_eq!(server.send("PUT /tika", &["Accept: text/plain"], &photo).text().trim(), "The moat holds.");
    assert_eq!(server.event("job")["ocr"], true);
    assert_eq!(statuses(&server.post("/v1/read?ocr=off", &photo).json()), ["scanned"]);
    assert_eq!(server.post("/v1/search?q=moat", &photo).json()["matches"][0]["anchor"], "image 1");
}

#[test]
#[ignore = "needs the OCR models"]
fn a_comment_keeps_its_box_on_a_page_that_ocr_reads() {
    let comment = "/Annots [<< /Subtype /Text /Rect [300 100 320 120] /Contents (Check this) >>]";
    let sideways = "0 1 -1 0 500 0 cm ".to_owned() + &line(400, SENTENCE);
    let pdf = Pdf::default().page(sideways, "", comment).bytes();
    let last = |reading: &Value| blocks(reading).pop().unwrap().clone();
    let (by_ocr, plain) = (last(&ocr(&pdf, "force", &[])), last(&read(&pdf, &[])));
    assert_eq!((&by_ocr["text"], &by_ocr["bbox"]), (&"Check this".into(), &plain["bbox"]));
}

#[test]
#[ignore = "needs the OCR models"]
fn running_out_of_memory_does_not_pass_for_an_attack() {
    for limit in ["60MiB", "80MiB"] {
        assert_eq!(
            error_code(&ocr(&fixture("samples/sample.pdf"), "force", &["--max-memory", limit])),
            "out_of_memory"
        );
    }
}
