//! Formulas, from the places, sizes and fonts of their glyphs.

use serde_json::Value;

use crate::pdf::build::Pdf;
use crate::pdf::font_programs::words;
use crate::support::{blocks, statuses, texts};

/// The signs of the font of tall ones, which hang two ems from their baseline as TeX's do.
const TALL: &str = "()∑√{∫";

/// A TrueType file whose glyphs are triangles.
fn tall_font() -> Vec<u8> {
    let count = TALL.chars().count() as u16;
    let mut head = [0; 27];
    head[9] = 1000;
    let [depth, back] = [-2000_i16, -250].map(i16::cast_unsigned);
    let glyph =
        [words(&[1, 0, depth, 500, 0, 2, 0]), vec![1; 3], words(&[0, 500, back, 0, 0, depth]), vec![0]].concat();
    let locations: Vec<u16> = (0..=count).map(|number| 15 * number).collect();
    let tables = [("glyf", glyph.repeat(count.into())), ("head", words(&head)), ("loca", words(&locations))];
    let (mut file, mut data) = (words(&[1, 0, 3, 32, 1, 16]), Vec::new());
    for (tag, table) in tables {
        file.extend([tag.into(), words(&[0, 0, 0, 60 + data.len() as u16, 0, table.len() as u16])].concat());
        data.extend(table);
    }
    [file, data].concat()
}

/// Draws `marks`, which are parted by `;` and placed from the start of a line: `x y font text`, or `x y - width` for a rule.
///
/// The fonts are `t` for text, `m` for formulas, `s` and `z` for their scripts, `b` for blackboard bold and `X` for tall signs.
/// Their glyphs are half an em wide.
fn document(marks: &str) -> Pdf {
    let (mut pdf, mut content) = (Pdf::default(), String::new());
    for mark in marks.split(';') {
        let [x, y, font, text] = mark.trim().splitn(4, ' ').collect::<Vec<_>>()[..] else { panic!("{mark}") };
        let (x, y) = (72.0 + x.parse::<f32>().unwrap(), 500.0 + y.parse::<f32>().unwrap());
        let code =
            |sign: char| if font == "X" { TALL.chars().position(|it| it == sign).unwrap() } else { sign as usize };
        let codes: String = text.chars().map(|sign| format!("{:04x}", code(sign))).collect();
        let face = match font {
            "s" => "m 7".into(),
            "z" => "m 5".into(),
            _ => format!("{font} 10"),
        };
        content += &match font {
            "-" => format!("{x} {y} {text} 0.4 re f\n"),
            _ => format!("BT /{face} Tf {x} {y} Td <{codes}> Tj ET\n"),
        };
    }
    let all = pdf.stream("", "1 beginbfrange <0020> <9fff> <0020> endbfrange");
    let tall: String =
        TALL.chars().zip(0..).map(|(sign, code)| format!("<{code:04x}> <{:04x}> ", sign as u32)).collect();
    let tall = pdf.stream("", format!("6 beginbfchar {tall} endbfchar"));
    let program = format!("/FontDescriptor << /FontFile2 {} >>", pdf.stream("", tall_font()));
    let fonts = [
        ("t", "CMR10", &all, ""),
        ("m", "CMMI10", &all, ""),
        ("b", "MSBM10", &all, ""),
        ("X", "CMEX10", &tall, &program),
    ];
    let fonts = fonts.map(|(key, name, map, more)| {
        let descendant = format!("<< /Subtype /CIDFontType2 /BaseFont /{name} /DW 500 {more} >>");
        format!("/{key} << /Subtype /Type0 /Encoding /Identity-H /ToUnicode {map} /DescendantFonts [{descendant}] >>")
    });
    pdf.page(content, &format!("/Font << {} >>", fonts.concat()), "");
    pdf
}

fn read(marks: &str) -> Value {
    document(marks).read()
}

/// The page's text, with each formula as its LaTeX between dollar signs.
fn written(reading: &Value) -> String {
    let write = |block: &Value| {
        if let Some(latex) = block["latex"].as_str() {
            return format!("$${latex}$$");
        }
        let mut text: Vec<char> = block["text"].as_str().unwrap().chars().collect();
        for span in block["spans"].as_array().into_iter().flatten().rev().filter(|span| span["style"] == "math") {
            let [start, end] = ["start", "end"].map(|key| span[key].as_u64().unwrap() as usize);
            text.splice(start..end, format!("${}$", span["latex"].as_str().unwrap()).chars());
        }
        text.into_iter().collect()
    };
    blocks(reading).into_iter().map(write).collect::<Vec<_>>().join("\n")
}

#[test]
fn structure_is_rebuilt() {
    let cases = [
        ("0 0 m 2t; 10 4 s 3; 16 0 m −; 23 0 m v; 28 4 s 2; 28 -2.5 s 0", "2t^{3}-v_{0}^{2}"),
        ("0 0 m e; 5 4 s x; 8.5 7 z 2; 12 4 s +1", "e^{x^{2}+1}"),
        ("0 0 m y=; 14 7 m a+b; 13 2.3 - 17; 19 -7 m c", r"y=\frac{a+b}{c}"),
        ("0 0 m y=; 13 12.5 X √; 18 12.3 - 15; 18 0 m x+1", r"y=\sqrt{x+1}"),
        ("0.75 14.5 s n; 0 12.5 X ∑; -2.75 -14 s i=1; 10 0 m x; 15 -1.5 s i", r"\sum_{i=1}^{n}x_{i}"),
        // Word draws the limits after the operand.
        ("0 12.5 X ∑; 10 0 m x; 15 -1.5 s i; 0.75 14.5 s n; -2.75 -14 s i=1", r"\sum_{i=1}^{n}x_{i}"),
        ("0 12.5 X ∫; 10 10 s b; 5 -7 s a; 16 0 m f", r"\int_{a}^{b}f"),
        ("0 0 t lim; 2.25 -6.5 s x→0; 17 0 m f(x)", r"\lim_{x\rightarrow 0}f(x)"),
        (
            "0 0 t ˆ; 0 0 m x; 8 0 m ∈; 16 0 b R; 24 0 m −; 27 0 m →; 35 7.5 - 10; 35 0 m ab",
            r"\hat{x}\in\mathbb{R}\longrightarrow\overline{ab}",
        ),
        (
            "0 12.5 X (; 5 6 m a; 20 6 m b; 5 -6 m c; 20 -6 m d; 25 12.5 X )",
            r"\begin{pmatrix}a & b \\c & d\end{pmatrix}",
        ),
        (
            "0 0 m y=; 13 12.5 X {; 18 6 m 1; 33 6 m x>0; 18 -6 m 0; 33 -6 m x≤0",
            r"y=\begin{cases}1 & x>0 \\0 & x\leq 0\end{cases}",
        ),
        ("0 0 m a=b; 5 -15 m =c", r"\begin{aligned}a & =b \\ & =c\end{aligned}"),
        ("100 0 m E=mc; 120 4 s 2; 300 0 t (3)", r"E=mc^{2}\quad(3)"),
    ];
    for (marks, latex) in cases {
        assert_eq!(written(&read(marks)), format!("$${latex}$$"));
    }
    assert_eq!(texts(&read(cases[0].0)), ["2t^3−v_0^2"]);
}

#[test]
fn a_formula_ends_where_the_sentence_goes_on() {
    let cases = [
        ("0 0 t Let; 18 0 m x; 26 0 t =; 34 0 t 1, and so it is", "Let $x=1$, and so it is"),
        ("0 0 t In 2020; 38 0 m n; 43 0 t -fold gains came", "In 2020 $n$-fold gains came"),
        ("0 0 t It holds (for; 68 0 m f(x); 88 0 t ).", "It holds (for $f(x)$)."),
        ("0 0 t So; 13 0 m x=1; 31 0 t it is; 13.3 0 m x=1", "So $x=1$ it is"),
        // Quantities and lone signs are text.
        ("0 0 t It is 85.2; 53 0 m ±; 61 0 t 0.3 at 5; 104 0 m μ; 109 0 t m", "It is 85.2 ± 0.3 at 5 μm"),
        ("0 0 t About 2; 38 0 m ×; 46 0 t 10; 56 4 s 5; 63 0 t cells", "About 2 × 10⁵ cells"),
        // Nor is an underline a fraction's bar.
        (
            "0 0 t The gate is shut; 0 -2 - 80; 0 -12 t and will stay so; 0 -24 t until; 28 -24 m t",
            "The gate is shut and will stay so until $t$",
        ),
    ];
    for (marks, expected) in cases {
        assert_eq!(written(&read(marks)), expected);
    }
}

#[test]
fn heaps_of_signs_lose_no_letters() {
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut marks, mut x, mut letters) = (vec!["0 0 m q".to_owned()], 0.0, 1);
        for _ in 0..300 {
            let (font, text) = match random.u8(..8) {
                0 => ("X", random.choice(TALL.chars().collect::<Vec<_>>()).unwrap().to_string()),
                1 => ("-", random.u8(4..30).to_string()),
                2 => ("m", random.choice(["=", "|", "ˆ", "⏟", ".", "−", "→"]).unwrap().to_string()),
                // No two are alike, so that none is taken for a second printing.
                _ => (random.choice(["m", "s", "z"]).unwrap(), char::from_u32(0x1400 + letters).unwrap().to_string()),
            };
            letters += u32::from(text.starts_with(char::is_alphabetic) && text != "ˆ");
            x += f32::from(random.i8(-3..7));
            marks.push(format!("{x} {} {font} {text}", random.choice([0.0, 0.0, 4.0, -2.0, 7.0, -7.0, 12.5]).unwrap()));
        }
        let reading = crate::support::read(&document(&marks.join(";")).bytes(), &["--concealed", "include"]);
        let mut found: Vec<u32> =
            texts(&reading).concat().chars().map(u32::from).filter(|it| (0x1400..0x1600).contains(it)).collect();
        found.sort_unstable();
        assert_eq!(statuses(&reading), ["text"], "seed {seed}");
        assert_eq!(found, (0x1401..0x1400 + letters).collect::<Vec<_>>(), "seed {seed}");
    }
}

#[test]
fn endless_scripts_are_bounded() {
    let marks: Vec<String> = (0..20_000)
        .map(|step| format!("{} {} s x", 5.0 + f64::from(step) / 50.0, [4, -2][step as usize % 2]))
        .collect();
    assert_eq!(statuses(&read(&format!("0 0 m y;{}", marks.join(";")))), ["text"]);
}
