//! The ways in which lists and notes write a number.

/// A letter is doubled, tripled and so on past the alphabet's end. Word starts again after this many.
const MOST_REPEATS: usize = 30;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Numerals {
    #[default]
    Decimal,
    /// 01, 02, given by the least number of digits.
    Padded(u8),
    /// Decimal in another script, given by its ten digits.
    Digits(&'static str),
    LowerRoman,
    UpperRoman,
    /// a to z, then aa, bb, given by the alphabet.
    Letters(&'static str),
    /// One sign for each number, and digits once those run out.
    Signs(&'static str),
    /// Tens, hundreds and thousands spelled out, given by the ten digits and the signs for those three.
    Counting(&'static str),
    Hebrew,
    LowerGreek,
    UpperGreek,
    /// 1st, 2nd
    Ordinal,
    /// One, Two
    Words,
    /// First, Second
    OrdinalWords,
    None,
}

impl Numerals {
    pub const LOWER_LETTERS: Self = Self::Letters("abcdefghijklmnopqrstuvwxyz");
    pub const UPPER_LETTERS: Self = Self::Letters("ABCDEFGHIJKLMNOPQRSTUVWXYZ");

    /// By the name that OOXML gives it. One that is not known is written in digits.
    pub fn named(name: &str) -> Self {
        match name {
            "decimalZero" => Self::Padded(2),
            "lowerRoman" => Self::LowerRoman,
            "upperRoman" => Self::UpperRoman,
            "lowerLetter" => Self::LOWER_LETTERS,
            "upperLetter" => Self::UPPER_LETTERS,
            "ordinal" => Self::Ordinal,
            "cardinalText" => Self::Words,
            "ordinalText" => Self::OrdinalWords,
            "none" | "bullet" => Self::None,
            "chicago" => Self::Letters("*†‡§"),
            "russianLower" => Self::Letters("абвгдежзиклмнопрстуфхцчшщыэюя"),
            "russianUpper" => Self::Letters("АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ"),
            "hebrew1" => Self::Hebrew,
            "hebrew2" => Self::Letters("אבגדהוזחטיכלמנסעפצקרשת"),
            "arabicAlpha" => Self::Letters("أبتثجحخدذرزسشصضطظعغفقكلمنهوي"),
            "arabicAbjad" => Self::Letters("أبجدهوزحطيكلمنسعفصقرشتثخذضظغ"),
            "thaiLetters" => Self::Letters("กขคงจฉชซฌญฎฏฐฑฒณดตถทธนบปผฝพฟภมยรลวศษสหฬอฮ"),
            "hindiVowels" => Self::Letters("कखगघङचछजझञटठडढणतथदधनपफबभमयरलवशषसह"),
            "hindiConsonants" => Self::Letters("अआइईउऊऋऌऍऎएऐऑऒओऔ"),
            "ganada" => Self::Letters("가나다라마바사아자차카타파하"),
            "chosung" => Self::Letters("ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ"),
            "aiueo" | "aiueoFullWidth" => Self::Letters(
                "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン",
            ),
            "iroha" | "irohaFullWidth" => Self::Letters(
                "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセスン",
            ),
            "decimalFullWidth" | "decimalFullWidth2" => Self::Digits("０１２３４５６７８９"),
            "hindiNumbers" => Self::Digits("०१२३४५६७८९"),
            "thaiNumbers" => Self::Digits("๐๑๒๓๔๕๖๗๘๙"),
            "koreanDigital" => Self::Digits("영일이삼사오육칠팔구"),
            "ideographDigital" | "japaneseDigitalTenThousand" | "taiwaneseDigital" | "koreanDigital2" => {
                Self::Digits("〇一二三四五六七八九")
            }
            "decimalEnclosedCircle" | "decimalEnclosedCircleChinese" => Self::Signs("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"),
            "decimalEnclosedParen" => Self::Signs("⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇"),
            "decimalEnclosedFullstop" => Self::Signs("⒈⒉⒊⒋⒌⒍⒎⒏⒐⒑⒒⒓⒔⒕⒖⒗⒘⒙⒚⒛"),
            "ideographEnclosedCircle" => Self::Signs("㈠㈡㈢㈣㈤㈥㈦㈧㈨㈩"),
            "ideographTraditional" => Self::Signs("甲乙丙丁戊己庚辛壬癸"),
            "ideographZodiac" => Self::Signs("子丑寅卯辰巳午未申酉戌亥"),
            "chineseCounting"
            | "chineseCountingThousand"
            | "taiwaneseCounting"
            | "taiwaneseCountingThousand"
            | "japaneseCounting" => Self::Counting("零一二三四五六七八九十百千"),
            "chineseLegalSimplified" => Self::Counting("零壹贰叁肆伍陆柒捌玖拾佰仟"),
            "ideographLegalTraditional" => Self::Counting("零壹貳參肆伍陸柒捌玖拾佰仟"),
            "koreanCounting" => Self::Counting("영일이삼사오육칠팔구십백천"),
            _ => Self::Decimal,
        }
    }

    /// By the first numbers of the series, as Word gives a custom format: `001, 002, 003, ...`.
    pub fn like(sample: &str) -> Self {
        match sample.split(',').next().unwrap_or_default() {
            "α" => Self::LowerGreek,
            "Α" => Self::UpperGreek,
            "а" => Self::Letters("абвгдежзийклмнопрстуфхцчшщъьюя"),
            "А" => Self::Letters("АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЬЮЯ"),
            "a" => Self::Letters("abcçdefgğhıijklmnoöprsştuüvyz"),
            "A" => Self::Letters("ABCÇDEFGĞHIİJKLMNOÖPRSŞTUÜVYZ"),
            digits @ ("01" | "001" | "0001" | "00001") => Self::Padded(digits.len() as u8),
            _ => Self::Decimal,
        }
    }

    pub fn write(self, number: u32) -> String {
        self.spell(number as usize).unwrap_or_else(|| number.to_string())
    }

    fn spell(self, number: usize) -> Option<String> {
        match self {
            Self::Decimal => None,
            Self::Padded(width) => Some(format!("{number:0width$}", width = width.into())),
            Self::Digits(digits) => {
                number.to_string().bytes().map(|digit| digits.chars().nth((digit - b'0').into())).collect()
            }
            Self::LowerRoman => roman(number).map(|roman| roman.to_lowercase()),
            Self::UpperRoman => roman(number),
            Self::Letters(alphabet) => {
                let (index, count) = (number.checked_sub(1)?, alphabet.chars().count());
                Some(alphabet.chars().nth(index % count)?.to_string().repeat(index / count % MOST_REPEATS + 1))
            }
            Self::Signs(signs) => signs.chars().nth(number.checked_sub(1)?).map(String::from),
            Self::Counting(signs) => counting(number, &signs.chars().collect::<Vec<_>>()),
            Self::Hebrew => hebrew(number),
            Self::LowerGreek => greek(number),
            Self::UpperGreek => greek(number).map(|greek| greek.to_uppercase()),
            Self::Ordinal => {
                let ending = if number / 10 % 10 == 1 { None } else { ["th", "st", "nd", "rd"].get(number % 10) };
                Some(format!("{number}{}", ending.unwrap_or(&"th")))
            }
            Self::Words => words(number),
            Self::OrdinalWords => words(number).map(ordinal_words),
            Self::None => Some(String::new()),
        }
    }
}

/// Writes `number` as a sum of signs, the largest first.
fn additive(mut number: usize, values: &[usize], signs: &str) -> String {
    let mut text = String::new();
    for (value, sign) in values.iter().zip(signs.split(' ')) {
        text += &sign.repeat(number / value);
        number %= value;
    }
    text
}

fn roman(number: usize) -> Option<String> {
    let values = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    (1..4000).contains(&number).then(|| additive(number, &values, "M CM D CD C XC L XL X IX V IV I"))
}

fn hebrew(number: usize) -> Option<String> {
    let values =
        [400, 300, 200, 100, 90, 80, 70, 60, 50, 40, 30, 20, 19, 18, 17, 16, 15, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1];
    let signs = "ת ש ר ק צ פ ע ס נ מ ל כ יט יח יז טז טו י ט ח ז ו ה ד ג ב א";
    (1..1000).contains(&number).then(|| additive(number, &values, signs))
}

fn greek(number: usize) -> Option<String> {
    let values = [90, 80, 70, 60, 50, 40, 30, 20, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1];
    (1..100).contains(&number).then(|| additive(number, &values, "ϟ π ο ξ ν μ λ κ ι θ η ζ στ ε δ γ β α"))
}

fn counting(number: usize, signs: &[char]) -> Option<String> {
    let mut text = String::new();
    let mut skipped_zero = false;
    for place in (0..=number.checked_ilog10().filter(|&places| places < 4)?).rev() {
        let digit = number / 10usize.pow(place) % 10;
        if digit > 0 {
            text.extend(skipped_zero.then_some(signs[0]));
            text.extend((digit > 1 || place != 1 || number >= 20).then_some(signs[digit]));
            text.extend((place > 0).then(|| signs[9 + place as usize]));
        }
        skipped_zero = digit == 0;
    }
    Some(text)
}

fn words(number: usize) -> Option<String> {
    let small = "Zero One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen Sixteen \
                 Seventeen Eighteen Nineteen";
    if number < 20 {
        return small.split(' ').nth(number).map(String::from);
    }
    let tens = "Twenty Thirty Forty Fifty Sixty Seventy Eighty Ninety".split(' ').nth(number / 10 - 2)?;
    Some(match number % 10 {
        0 => tens.to_owned(),
        units => format!("{tens}-{}", words(units)?.to_lowercase()),
    })
}

fn ordinal_words(words: String) -> String {
    let endings = [
        ("One", "First"),
        ("one", "first"),
        ("Two", "Second"),
        ("two", "second"),
        ("hree", "hird"),
        ("ve", "fth"),
        ("ight", "ighth"),
        ("ine", "inth"),
        ("y", "ieth"),
    ];
    let irregular = endings.iter().find_map(|(ending, ordinal)| Some([words.strip_suffix(ending)?, ordinal].concat()));
    irregular.unwrap_or(words + "th")
}
