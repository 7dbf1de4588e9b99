//! An equation as a tree, whatever its notation. It is written as one line, `x=(-b±√(b^2-4ac))/(2a)`, and as LaTeX.

mod field;
mod latex;
mod linear;
mod mathml;
mod omml;
mod signs;

pub use self::signs::{accent, is_function_name, is_large_operator};

/// Readers bound its depth, since writing it recurses.
#[derive(Clone, Debug, PartialEq)]
pub enum Math {
    /// Variables, numbers and signs.
    Text(String),
    /// Text that a person cannot see.
    Concealed(String),
    Node(Construct, Vec<Math>),
}

/// Each names its parts in their order. A part that is absent is empty.
#[derive(Clone, Debug, PartialEq)]
pub enum Construct {
    Row,
    /// A row in another face than that of variables.
    Styled(Face),
    /// Whole equations, one under another.
    Lines,
    /// Parts of one equation, one under another. Those that line up are matrix rows.
    Stack,
    Matrix,
    MatrixRow,
    /// Numerator and denominator.
    Fraction {
        has_bar: bool,
    },
    /// Base, subscript and superscript.
    Scripts,
    /// The same, with the scripts in front.
    Prescripts,
    /// Base, and what is set under and over it.
    Limits,
    /// Operand, and the lower and upper limit, of a sign such as `∑`.
    Operator(String),
    /// Radicand and degree.
    Root,
    /// Brackets that grow with what they hold. Either may be empty.
    Fenced {
        open: String,
        separator: String,
        close: String,
    },
    /// Name and argument.
    Function,
    /// With its combining mark.
    Accent(char),
    /// With the sign that spans its part.
    Brace {
        sign: char,
        is_above: bool,
    },
    Boxed,
    /// Struck through.
    Cancelled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Face {
    /// Ordinary words, whose blanks count.
    Words,
    /// As units and the names of functions are.
    Upright,
    Bold,
    BoldItalic,
    Blackboard,
    Script,
    Fraktur,
    SansSerif,
    Typewriter,
}

impl Math {
    pub const EMPTY: Self = Self::Text(String::new());

    pub fn text(text: String, is_concealed: bool) -> Self {
        if is_concealed { Self::Concealed(text) } else { Self::Text(text) }
    }

    pub fn row(parts: Vec<Self>) -> Self {
        Self::Node(Construct::Row, parts)
    }

    #[must_use]
    pub fn styled(self, face: Option<Face>) -> Self {
        match face {
            Some(face) => Self::Node(Construct::Styled(face), vec![self]),
            None => self,
        }
    }

    /// The separator stands between every two parts, so a long one would multiply the output.
    pub fn fenced(open: &str, separators: &str, close: &str, parts: Vec<Self>) -> Self {
        let [open, separator, close] = [open, separators, close].map(|sign| sign.trim().chars().take(1).collect());
        Self::Node(Construct::Fenced { open, separator, close }, parts)
    }

    pub fn concealed_text(&self) -> String {
        match self {
            Self::Text(_) => String::new(),
            Self::Concealed(text) => text.clone(),
            Self::Node(_, parts) => parts.iter().map(Self::concealed_text).collect(),
        }
    }

    /// All of its text, as concealed.
    #[must_use]
    pub fn unseen(&self) -> Self {
        Self::Concealed(self.linear() + &self.concealed_text())
    }

    /// Whether any of its text can be seen.
    pub fn shows_text(&self) -> bool {
        match self {
            Self::Text(text) => !text.trim().is_empty(),
            Self::Concealed(_) => false,
            Self::Node(_, parts) => parts.iter().any(Self::shows_text),
        }
    }

    /// Whether it draws nothing.
    fn is_blank(&self) -> bool {
        match self {
            Self::Text(text) => text.trim().is_empty(),
            Self::Concealed(_) => true,
            Self::Node(Construct::Row | Construct::Styled(_), parts) => parts.iter().all(Self::is_blank),
            Self::Node(..) => false,
        }
    }

    /// Without the rows around it that hold nothing else.
    fn core(&self) -> &Self {
        let Self::Node(Construct::Row, parts) = self else { return self };
        let mut drawn = parts.iter().filter(|part| !matches!(part, Self::Text(text) if text.trim().is_empty()));
        match (drawn.next(), drawn.next()) {
            (Some(only), None) => only.core(),
            _ => self,
        }
    }

    /// Its characters, if it is no more than those.
    fn as_text(&self) -> Option<&str> {
        match self.core() {
            Self::Text(text) => Some(text.trim()),
            Self::Node(Construct::Styled(_), parts) if parts.len() == 1 => parts[0].as_text(),
            _ => None,
        }
    }
}
