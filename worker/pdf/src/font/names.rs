//! The characters that glyph names stand for.

use read_fonts::ps::agl;

use super::maths::Alphabet;

/// Names from TeX's fonts that Adobe's glyph list lacks, or puts in the private use area.
const MORE_NAMES: &str = "\
    angbracketleft⟨ angbracketright⟩ arrowbothv↕ arrowdblbothv⇕ arrowhookleft↩ arrowhookright↪ arrowleftbothalf↽ \
    arrowlefttophalf↼ arrownortheast↗ arrownorthwest↖ arrowrightbothalf⇁ arrowrighttophalf⇀ arrowsoutheast↘ \
    arrowsouthwest↙ arrowvertex⏐ arrowhorizex⎯ bardbl‖ braceex⎪ braceleftbt⎩ braceleftmid⎨ bracelefttp⎧ \
    bracerightbt⎭ bracerightmid⎬ bracerighttp⎫ bracketleftbt⎣ bracketleftex⎢ bracketlefttp⎡ bracketrightbt⎦ \
    bracketrightex⎥ bracketrighttp⎤ ceilingleft⌈ ceilingright⌉ check✓ circlecopyrt◯ circledivide⊘ circledot⊙ \
    circleminus⊖ contintegral∮ coproduct∐ diamondmath⋄ dotlessjȷ epsilon1ϵ equivasymptotic≍ flat♭ floorleft⌊ \
    floorright⌋ follows≻ followsequal⪰ greatermuch≫ greaterorequalslant⩾ hatwideˆ Ifracturℑ integralex⎮ latticetop⊤ \
    lessmuch≪ lessorequalslant⩽ lscriptℓ mapsto↦ measuredangle∡ natural♮ negationslash\u{338} notexistential∄ owner∋ \
    parenleftbt⎝ parenleftex⎜ parenlefttp⎛ parenrightbt⎠ parenrightex⎟ parenrighttp⎞ pi1ϖ planckover2pi1ℏ \
    precedesequal⪯ prime′ radicalbt⎷ radicalex‾ radicaltp⎡ radicalvertex⎢ rangedash– punctdash— Rfracturℜ rho1ϱ \
    sharp♯ similarequal≃ slurabove⌢ slurbelow⌣ square□ squaresolid■ star⋆ subsetnoteql⊊ subsetsqequal⊑ \
    supersetnoteql⊋ supersetsqequal⊒ threequartersemdash— tildewide˜ triangle△ triangleinv▽ triangleleft◁ \
    triangleright▷ turnstileleft⊢ turnstileright⊣ unionmulti⊎ unionsq⊔ intersectionsq⊓ vector\u{20D7} vextendsingle| \
    vextenddouble‖ visiblespace␣ wreathproduct≀ bracehtipdownleft⏞ bracehtipdownright⏞ bracehtipupleft⏟ \
    bracehtipupright⏟ barex| bardblex‖ mapstochar↦ nequal≠ radicallow√ simequal≅ squaresmallsolid▪";

/// Endings that name a size or style of another glyph.
const VARIANTS: &str =
    "small oldstyle superior inferior fitted serif sans bigg Bigg big Big text display wide wider widest";

pub fn characters(name: &str) -> Option<String> {
    listed(name).or_else(|| mainframe(name)).or_else(|| lettered(name)).or_else(|| {
        // Some fonts number their sizes.
        let name = name.strip_suffix(|last: char| last.is_ascii_digit()).unwrap_or(name);
        let (stem, variant) = VARIANTS.split(' ').find_map(|variant| Some((name.strip_suffix(variant)?, variant)))?;
        let text = listed(&format!("{stem}wide")).or_else(|| listed(stem))?;
        let operator = "∪∩∧∨⊕⊗⊙⊎⊔".chars().zip("⋃⋂⋀⋁⨁⨂⨀⨄⨆".chars()).find(|pair| text.starts_with(pair.0));
        Some(match (variant, operator) {
            ("small", _) => text.to_lowercase(),
            ("text" | "display", Some((_, large))) => large.into(),
            _ => text,
        })
    })
}

/// A letter with the name of its alphabet, such as `Rbbb`.
fn lettered(name: &str) -> Option<String> {
    let (letter, alphabet) = name.split_at_checked(1)?;
    let known = [("cal", Alphabet::Script), ("bbb", Alphabet::Blackboard), ("frak", Alphabet::Fraktur)];
    known.iter().find(|entry| entry.0 == alphabet)?.1.letter(letter.parse().ok()?).map(Into::into)
}

fn listed(name: &str) -> Option<String> {
    // Only in Zapf Dingbats does `a1` mean scissors. Elsewhere it is the glyph of code 1.
    if is_dingbat(name) {
        return None;
    }
    let text: String = match name.strip_prefix("uni").filter(|digits| digits.bytes().all(|b| b.is_ascii_hexdigit())) {
        Some(digits) => agl::name_to_chars(&format!("uni{}", digits.to_ascii_uppercase())).collect(),
        None => agl::name_to_chars(name).collect(),
    };
    let is_private = !name.starts_with("uni") && text.chars().any(super::characters::is_private);
    if !text.is_empty() && !is_private {
        return Some(text);
    }
    let mut endings = MORE_NAMES.split(' ').filter_map(|entry| entry.strip_prefix(name));
    endings.find(|ending| ending.chars().count() == 1 && !name.is_empty()).map(Into::into)
}

/// IBM's names, such as `LA020000` for `A`, which statements converted from mainframe print streams keep.
fn mainframe(name: &str) -> Option<String> {
    let (class, digits) = name.strip_suffix("0000").filter(|stem| stem.len() == 4)?.split_at_checked(2)?;
    let number: usize = digits.parse().ok().filter(|number| *number > 0)?;
    let listed = |table: &str| table.chars().nth(number - 1).filter(|character| *character != '\0');
    let character = match *class.as_bytes() {
        [b'L', letter @ b'A'..=b'Z'] => {
            // Odd numbers are lower case, and each pair from 11 on has one accent.
            let accent = "\u{301}\u{300}\u{302}\u{308}\u{303}".chars().nth(number.wrapping_sub(11) / 2);
            let letter = char::from(if number % 2 == 1 { letter.to_ascii_lowercase() } else { letter });
            if number <= 2 { Some(letter) } else { unicode_normalization::char::compose(letter, accent?) }
        }
        [b'N', b'D'] => listed("1234567890"),
        [b'S', b'P'] => listed(" !¡\"'(),_-./:;?¿«»‘’“”"),
        [b'S', b'A'] => listed("+±<=>÷×"),
        [b'S', b'C'] => listed("¤£$¢¥"),
        [b'S', b'M'] => listed("#%&*@[\\]"),
        _ => None,
    };
    character.map(Into::into)
}

/// The number in a name such as `g36`, which printer drivers give to the glyphs of a TrueType font.
pub fn glyph_number(name: &str) -> Option<u32> {
    ["glyph", "index", "g"].into_iter().find_map(|prefix| name.strip_prefix(prefix))?.parse().ok()
}

pub fn dingbat(name: &str) -> Option<String> {
    agl::name_to_char(name).map(Into::into)
}

fn is_dingbat(name: &str) -> bool {
    name.strip_prefix('a').is_some_and(|number| number.parse::<u32>().is_ok())
}

/// The numbers that a name such as `a65`, `G41` or `c0065` may hold, in decimal and in hexadecimal.
pub fn numbers(name: &str) -> impl Iterator<Item = u32> {
    let decimal = name.trim_start_matches(|character: char| !character.is_ascii_digit()).parse().ok();
    let last_two = if name.len() <= 4 { name.get(name.len().saturating_sub(2)..) } else { None };
    decimal.into_iter().chain(last_two.and_then(|digits| u32::from_str_radix(digits, 16).ok()))
}
