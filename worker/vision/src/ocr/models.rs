//! The two networks. They come as bytes, and are loaded only when a section needs them.

use std::cell::{Cell, OnceCell};

use docmoat_model::{Job, Result, Stop, panics};
use docmoat_protocol::Failure;
use rten::{Model, ModelOptions, Value, op_registry};

pub struct Models {
    /// Detection, recognition, and recognition's settings.
    bytes: Cell<Vec<Vec<u8>>>,
    engine: OnceCell<Option<Engine>>,
}

pub struct Engine {
    pub detection: Network,
    pub recognition: Network,
    /// What each of recognition's classes stands for. The first is no character.
    pub alphabet: Vec<String>,
}

pub struct Network(Model);

fn unusable<E>(_: E) -> Stop {
    Failure::UnusableModels.into()
}

/// Settles that the networks run with no threads. The library makes do without only once it has been refused one,
/// so this must come after threads are refused and before asking for one is fatal.
pub fn run_on_this_thread() {
    let _ = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global();
    rten::thread_pool();
}

impl Models {
    pub fn take_from(job: &Job) -> Self {
        Self { bytes: Cell::new(job.ocr_models.take()), engine: OnceCell::new() }
    }

    pub(super) fn engine(&self) -> Result<&Engine> {
        let load = || panics::contain(|| Engine::load(self.bytes.take().try_into().ok()?)).flatten();
        self.engine.get_or_init(load).as_ref().ok_or(unusable(()))
    }
}

impl Engine {
    fn load([detection, recognition, settings]: [Vec<u8>; 3]) -> Option<Self> {
        let (detection, recognition) = (Network::load(detection)?, Network::load(recognition)?);
        let characters = match recognition.0.metadata().get("character") {
            Some(list) => list.lines().map(String::from).collect(),
            None => listed_characters(str::from_utf8(&settings).ok()?),
        };
        Some(Self { detection, recognition, alphabet: [vec![String::new()], characters, vec![" ".into()]].concat() })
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

impl Network {
    /// Only the operators that PP-OCR's models use are built in.
    fn load(bytes: Vec<u8>) -> Option<Self> {
        #[rustfmt::skip]
        let operators = op_registry!(
            Add, AveragePool, BatchNormalization, Cast, Clip, Concat, Conv, ConvTranspose, Div, Erf, Gelu,
            GlobalAveragePool, HardSigmoid, HardSwish, Identity, LayerNormalization, MatMul, MaxPool, Mul, Pow,
            ReduceMean, Relu, Reshape, Resize, Shape, Sigmoid, Slice, Softmax, Sqrt, Squeeze, Sub, Transpose, Unsqueeze
        );
        ModelOptions::with_ops(operators).prepack_weights(true).load(bytes).ok().map(Self)
    }

    /// Runs one picture, given as three planes, and gives the output with its shape.
    pub fn run<const N: usize>(&self, width: usize, height: usize, planes: Vec<f32>) -> Result<([usize; N], Vec<f32>)> {
        let input = Value::from_shape([1, 3, height, width], planes).map_err(unusable)?;
        self.0.run_one(input.into(), None).map_err(unusable)?.into_shape_vec().map_err(unusable)
    }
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
