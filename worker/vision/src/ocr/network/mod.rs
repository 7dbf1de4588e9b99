//! Runs a network. `rten` can run all of one, but keeps each channel as a plane and packs its operands anew for every
//! convolution, which takes as long as the arithmetic. So the convolutions at the start and the classifier at the end are
//! cut out of the graph and run on its matrix kernels directly. A model of another design is left whole.

mod features;
mod graph;
mod layers;
mod trunk;

use docmoat_model::{Result, Stop};
use docmoat_protocol::Failure;
use rten::{Model, ModelOptions, Value, op_registry};
use rten_onnx::onnx::ModelProto;

pub use self::features::Features;
use self::graph::Graph;
use self::layers::{Activation, Dense};
use self::trunk::Trunk;

pub struct Network {
    trunk: Trunk,
    middle: Model,
    classifier: Option<Dense>,
}

pub fn unusable<E>(_: E) -> Stop {
    Failure::UnusableModels.into()
}

impl Network {
    pub fn load(bytes: Vec<u8>) -> Option<Self> {
        let mut model = ModelProto::parse_buf(&bytes).ok()?;
        drop(bytes);
        let mut graph = Graph::new(model.graph.take()?)?;
        let (trunk, classifier) = (Trunk::cut_from(&mut graph).unwrap_or_default(), cut_classifier(&mut graph));
        model.graph = Some(graph.into_rest());
        // Only the operators that PP-OCR's models use are built in.
        #[rustfmt::skip]
        let operators = op_registry!(
            Add, AveragePool, BatchNormalization, Cast, Clip, Concat, Conv, ConvTranspose, Div, Erf, Gelu,
            GlobalAveragePool, HardSigmoid, HardSwish, Identity, LayerNormalization, MatMul, MaxPool, Mul, Pow,
            ReduceMean, Relu, Reshape, Resize, Shape, Sigmoid, Slice, Softmax, Sqrt, Squeeze, Sub, Transpose, Unsqueeze
        );
        let middle = ModelOptions::with_ops(operators).prepack_weights(true).load(model.write_buf().ok()?).ok()?;
        Some(Self { trunk, middle, classifier })
    }

    pub fn metadata(&self, key: &str) -> Option<&str> {
        self.middle.metadata().get(key)
    }

    /// A recognition model that is left whole takes only the height for which it was exported.
    pub fn takes_any_height(&self) -> bool {
        !self.trunk.is_empty()
    }

    /// Gives the output for one picture, with its shape.
    pub fn run<const N: usize>(&self, picture: Features) -> Result<([usize; N], Vec<f32>)> {
        let features = self.trunk.run(picture).ok_or(unusable(()))?;
        let input = Value::from_shape([1, features.channels, features.height, features.width], features.into_planes());
        let output = self.middle.run_one(input.map_err(unusable)?.into(), None).map_err(unusable)?;
        let (mut shape, values): ([usize; N], _) = output.into_shape_vec().map_err(unusable)?;
        let Some(classifier) = &self.classifier else { return Ok((shape, values)) };
        let mut odds = Vec::with_capacity(values.len() / classifier.inputs * classifier.outputs());
        classifier.apply(&values, &mut odds).ok_or(unusable(()))?;
        shape[N - 1] = classifier.outputs();
        Ok((shape, odds))
    }
}

fn cut_classifier(graph: &mut Graph) -> Option<Dense> {
    let start = graph.nodes.len().checked_sub(3)?;
    let [product, sum, _] = graph.chain(start, ["MatMul", "Add", "Softmax"])?;
    let (weights, bias) = (graph.constant(product, 1)?, graph.constant(sum, 1)?);
    let [inputs, outputs] = weights.shape[..] else { return None };
    let classifier = Dense::new(&weights.values, [inputs, outputs], [outputs, 1], bias.values, Activation::Softmax)?;
    graph.end_before(start);
    Some(classifier)
}
