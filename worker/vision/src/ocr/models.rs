//! The networks. They come as bytes, and each is loaded only when a section needs it.

use std::cell::{Cell, OnceCell};

use docmoat_model::{Job, Result, panics};

use super::network::{Network, unusable};

pub struct Models {
    detection: Lazy<Network>,
    /// The general one, and then those for further scripts.
    recognisers: Vec<Lazy<Recogniser>>,
}

pub struct Recogniser {
    pub network: Network,
    /// What each of its classes stands for. The first is no character.
    pub alphabet: Vec<String>,
}

struct Lazy<T> {
    /// The model, and its settings if it has any.
    files: Cell<[Vec<u8>; 2]>,
    loaded: OnceCell<Option<T>>,
}

/// Settles that the networks run with no threads. The library makes do without only once it has been refused one,
/// so this must come after threads are refused and before asking for one is fatal.
pub fn run_on_this_thread() {
    let _ = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global();
    rten::thread_pool();
}

impl Models {
    pub fn take_from(job: &Job) -> Self {
        let mut files = job.ocr_models.take().into_iter();
        let detection = Lazy::new([files.next().unwrap_or_default(), Vec::new()]);
        Self {
            detection,
            recognisers: std::iter::from_fn(|| Some(Lazy::new([files.next()?, files.next()?]))).collect(),
        }
    }

    pub(super) fn detection(&self) -> Result<&Network> {
        self.detection.get(|[model, _]| Network::load(model))
    }

    pub(super) fn general(&self) -> Result<&Recogniser> {
        self.recognisers.first().ok_or(unusable(()))?.get(Recogniser::load)
    }

    /// Loads each as it is reached.
    pub(super) fn further(&self) -> impl Iterator<Item = Result<&Recogniser>> {
        self.recognisers.iter().skip(1).map(|recogniser| recogniser.get(Recogniser::load))
    }
}

impl<T> Lazy<T> {
    fn new(files: [Vec<u8>; 2]) -> Self {
        Self { files: Cell::new(files), loaded: OnceCell::new() }
    }

    fn get(&self, load: fn([Vec<u8>; 2]) -> Option<T>) -> Result<&T> {
        self.loaded.get_or_init(|| panics::contain(|| load(self.files.take())).flatten()).as_ref().ok_or(unusable(()))
    }
}

impl Recogniser {
    fn load([model, settings]: [Vec<u8>; 2]) -> Option<Self> {
        let network = Network::load(model)?;
        let characters = match network.metadata("character") {
            Some(list) => list.lines().map(String::from).collect(),
            None => listed_characters(str::from_utf8(&settings).ok()?),
        };
        Some(Self { network, alphabet: [vec![String::new()], characters, vec![" ".into()]].concat() })
    }

    pub fn knows(&self, letter: char) -> bool {
        self.alphabet.iter().any(|known| known.starts_with(letter))
    }
}

/// The makers list the characters in `inference.yml`, one to a line and quoted where YAML needs it.
fn listed_characters(settings: &str) -> Vec<String> {
    let unquoted = |item: &str| {
        let within = |quote: char| item.strip_prefix(quote)?.strip_suffix(quote);
        let escaped = |text: &str| char::from_u32(u32::from_str_radix(text.strip_prefix('\\')?.get(1..)?, 16).ok()?);
        match (within('\''), within('"')) {
            (Some(text), _) => text.replace("''", "'"),
            (_, Some(text)) => {
                escaped(text).map_or_else(|| text.strip_prefix('\\').unwrap_or(text).into(), String::from)
            }
            _ => item.into(),
        }
    };
    let list = settings.lines().skip_while(|line| line.trim() != "character_dict:").skip(1);
    list.map_while(|line| line.trim_start_matches(' ').strip_prefix("- ")).map(unquoted).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_makers_list_of_characters_is_unquoted() {
        let settings = "PostProcess:\n  character_dict:\n  - '!'\n  - $\n  - ''''\n  - '\"'\n  - \\\n  - \"\\U0001F600\"\n  \
                        - \u{3000}\n  name: CTCLabelDecode\nPreProcess:\n  - x\n";
        assert_eq!(super::listed_characters(settings), ["!", "$", "'", "\"", "\\", "\u{1F600}", "\u{3000}"]);
    }
}
