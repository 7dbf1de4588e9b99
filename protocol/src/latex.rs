//! The LaTeX that may cross the pipe: commands that only set mathematics, spelled so that they are no Markdown either.

use std::sync::LazyLock;

use crate::{caps, is_clean_line};

/// Each sign, and then the name of its command.
const SYMBOLS: &str = "\
    αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa ϰvarkappa λlambda μmu µmu \
    νnu ξxi πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega ϝdigamma ΓGamma ΔDelta \
    ∆Delta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ϒUpsilon ΦPhi ΨPsi ΩOmega \u{2126}Omega \
    ±pm ∓mp ×times ÷div ⋅cdot ·cdot ∙bullet •bullet ∗ast *ast ⋆star ∘circ ◦circ ⋄diamond ∩cap ∪cup ⊎uplus ⊓sqcap ⊔sqcup \
    ∧wedge ∨vee ∖setminus ≀wr ⊕oplus ⊖ominus ⊗otimes ⊘oslash ⊙odot ◯bigcirc †dagger ‡ddagger ⨿amalg ⋉ltimes ⋊rtimes \
    ⊞boxplus ⊠boxtimes ⊲triangleleft ◁triangleleft ⊳triangleright ▷triangleright ⊴trianglelefteq ⊵trianglerighteq \
    ≤leq ≥geq ⩽leqslant ⩾geqslant ≦leqq ≧geqq ≠neq ≡equiv ∼sim ~sim ≃simeq ≈approx ≅cong ≍asymp ≐doteq ≜triangleq ∝propto \
    ≪ll ≫gg ≲lesssim ≳gtrsim ≺prec ≻succ ⪯preceq ⪰succeq ⊂subset ⊃supset ⊆subseteq ⊇supseteq ⊊subsetneq ⊋supsetneq \
    ⊈nsubseteq ⊑sqsubseteq ⊒sqsupseteq ∈in ∉notin ∋ni ⊢vdash ⊣dashv ⊨models ⊩Vdash ⊥perp ⟂perp ⊤top ∣mid ∤nmid ∥parallel \
    ∦nparallel ≮nless ≯ngtr ≰nleq ≱ngeq ≁nsim ≇ncong ⋈bowtie ⋔pitchfork ⋘lll ⋙ggg ⌣smile ⌢frown ∴therefore ∵because \
    ←leftarrow →rightarrow ↑uparrow ↓downarrow ↔leftrightarrow ↕updownarrow ⇐Leftarrow ⇒Rightarrow ⇑Uparrow ⇓Downarrow \
    ⇔Leftrightarrow ⟵longleftarrow ⟶longrightarrow ⟷longleftrightarrow ⟸Longleftarrow ⟹Longrightarrow \
    ⟺Longleftrightarrow ↦mapsto ⟼longmapsto ↩hookleftarrow ↪hookrightarrow ↗nearrow ↘searrow ↙swarrow ↖nwarrow \
    ↼leftharpoonup ⇀rightharpoonup ⇌rightleftharpoons ⇋leftrightharpoons ⇄rightleftarrows ↠twoheadrightarrow ⇝rightsquigarrow \
    ∑sum ∏prod ∐coprod ∫int ∬iint ∭iiint ∮oint ∯oiint ∰oiiint ⋂bigcap ⋃bigcup ⨆bigsqcup ⨄biguplus ⋀bigwedge ⋁bigvee ⨁bigoplus \
    ⨂bigotimes ⨀bigodot \
    ⟨langle 〈langle \u{2329}langle ⟩rangle 〉rangle \u{232A}rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil \\backslash \
    ∞infty ∂partial ∇nabla ∀forall ∃exists ∄nexists ¬neg ∅emptyset ℵaleph ℶbeth ℏhbar ℓell ℘wp ℜRe ℑIm ıimath ȷjmath \
    ∠angle ∡measuredangle △triangle □square ■blacksquare ◊lozenge √surd ′prime ♭flat ♮natural ♯sharp ♣clubsuit \
    ♢diamondsuit ♡heartsuit ♠spadesuit ✓checkmark …ldots ⋯cdots ⋮vdots ⋱ddots ^wedge";

/// The names that TeX sets upright by itself.
pub const FUNCTIONS: [&str; 32] = [
    "arccos", "arcsin", "arctan", "arg", "cos", "cosh", "cot", "coth", "csc", "deg", "det", "dim", "exp", "gcd", "hom",
    "inf", "ker", "lg", "lim", "liminf", "limsup", "ln", "log", "max", "min", "Pr", "sec", "sin", "sinh", "sup", "tan",
    "tanh",
];
const STRUCTURES: &str = "frac binom atop sqrt left middle right begin end substack overset underset overbrace underbrace \
                          overline underline overrightarrow overleftarrow overleftrightarrow hat widehat tilde widetilde \
                          bar vec dot ddot check breve acute grave mathring not boxed cancel text mathrm mathbf mathbb \
                          mathcal mathfrak mathsf mathtt boldsymbol operatorname bmod pmod quad qquad vert Vert \
                          textbackslash textasciitilde textasciicircum";
const ENVIRONMENTS: &str = "matrix pmatrix bmatrix Bmatrix vmatrix Vmatrix cases aligned gathered";
/// What may follow a backslash in place of a name.
const ESCAPED: &str = "{}|#%&_$\\,; ";
/// `^^5c` is TeX's other way to write a backslash. In a viewer that knows no mathematics, the rest would start a link or
/// one of docmoat's own markers, as a backtick would start code.
const REFUSED_PAIRS: [&[u8; 2]; 5] = [b"^^", b"[[", b"]]", b"](", b"]:"];

static BY_SIGN: LazyLock<Vec<(char, &str)>> = LazyLock::new(|| {
    let entries =
        SYMBOLS.split(' ').filter_map(|entry| entry.chars().next().map(|sign| (sign, &entry[sign.len_utf8()..])));
    sorted(entries.collect())
});

static COMMANDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    sorted(BY_SIGN.iter().map(|entry| entry.1).chain(FUNCTIONS).chain(STRUCTURES.split(' ')).collect())
});

fn sorted<T: Ord>(mut list: Vec<T>) -> Vec<T> {
    list.sort_unstable();
    list
}

/// The name of the command that draws `sign`.
pub fn symbol(sign: char) -> Option<&'static str> {
    BY_SIGN.binary_search_by_key(&sign, |entry| entry.0).ok().map(|index| BY_SIGN[index].1)
}

/// Whether `latex` can stand between dollar signs, and do nothing there but show an equation.
pub fn is_inert(latex: &str) -> bool {
    let is_line = (1..=caps::DETAIL_BYTES).contains(&latex.len()) && is_clean_line(latex) && latex.trim() == latex;
    if !is_line || latex.contains('`') || latex.as_bytes().array_windows().any(|pair| REFUSED_PAIRS.contains(&pair)) {
        return false;
    }
    let (mut rest, mut depth) = (latex, 0usize);
    while let Some(at) = rest.find(['\\', '{', '}', '$', '%', '#', '<', '[']) {
        let Some(later) = rest_after(rest.as_bytes()[at], &rest[at + 1..], &mut depth) else { return false };
        rest = later;
    }
    depth == 0
}

/// What is left once the token that starts with `special` is taken, if that is allowed.
fn rest_after<'t>(special: u8, after: &'t str, depth: &mut usize) -> Option<&'t str> {
    match special {
        b'{' => *depth += 1,
        b'}' => *depth = depth.checked_sub(1)?,
        // With a blank after it, no HTML starts here.
        b'<' if after.is_empty() || after.starts_with(' ') => {}
        // Characters that draw nothing could part two brackets.
        b'[' if after.chars().next().is_none_or(|next| next.is_ascii()) => {}
        b'\\' => return rest_after_command(after),
        _ => return None,
    }
    Some(after)
}

fn rest_after_command(text: &str) -> Option<&str> {
    // KaTeX counts `@` as a letter.
    let (name, rest) =
        text.split_at(text.find(|it: char| !it.is_ascii_alphabetic() && it != '@').unwrap_or(text.len()));
    match name {
        "" => text.strip_prefix(|sign| ESCAPED.contains(sign)),
        "begin" | "end" => {
            let (environment, rest) = rest.strip_prefix('{')?.split_once('}')?;
            ENVIRONMENTS.split(' ').any(|known| known == environment).then_some(rest)
        }
        _ => COMMANDS.binary_search(&name).is_ok().then_some(rest),
    }
}
