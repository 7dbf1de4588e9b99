//! The convolutions with which a network starts, as steps that each make one picture from earlier ones.

use std::collections::HashMap;
use std::f32::consts::SQRT_2;

use rten_onnx::onnx::NodeProto;

use super::features::Features;
use super::graph::{Graph, attribute, operator, sizes};
use super::layers::{Activation, CHANNELS_IN_GROUP, Convolution, Dense, Depthwise, Window};

#[derive(Default)]
pub struct Trunk(Vec<Step>);

struct Step {
    operation: Operation,
    /// 0 is the picture, and each higher number is what a step made.
    inputs: Vec<usize>,
}

enum Operation {
    Convolution(Convolution),
    Depthwise(Depthwise),
    Add,
    Multiply,
    Mean,
    MeanOfColumnPairs,
    GreatestOfFour,
    Enlarge(usize),
    Join,
}

impl Trunk {
    /// Leaves `graph` as it is if any node of its trunk is of an unknown kind.
    pub fn cut_from(graph: &mut Graph) -> Option<Self> {
        // Detection's ends before the way back to full size, and recognition's with the turn to a sequence.
        let find = |name| graph.nodes.iter().position(|node| operator(node) == name);
        let end = find("ConvTranspose").or_else(|| Some(find("AveragePool")? + 1))?;
        let (mut steps, mut numbers, mut next) = (Vec::new(), HashMap::from([(&graph.input, 0)]), 0);
        while next < end {
            let node = &graph.nodes[next];
            next += 1;
            let (operation, operands) = match operator(node) {
                "Conv" => (convolution(graph, node, &mut next)?, 1),
                _ => unweighted(graph, node)?,
            };
            let inputs = node.input.get(..operands)?.iter().map(|name| numbers.get(name).copied());
            steps.push(Step { operation, inputs: inputs.collect::<Option<_>>()? });
            numbers.insert(&graph.nodes[next - 1].output[0], steps.len());
        }
        let mut handed_on = graph.nodes[end..].iter().flat_map(|node| &node.input).filter_map(|name| numbers.get(name));
        if !handed_on.all(|number| *number == steps.len()) {
            return None;
        }
        graph.start_at(end);
        Some(Self(steps))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Fails if the shapes do not fit each other.
    pub fn run(&self, picture: Features) -> Option<Features> {
        let mut made = vec![picture];
        for (place, Step { operation, inputs }) in self.0.iter().enumerate() {
            let is_spent = |number: &usize| self.0[place + 1..].iter().all(|later| !later.inputs.contains(number));
            let mut own = |number| match is_spent(&number) && inputs.iter().filter(|it| **it == number).count() == 1 {
                true => std::mem::take(&mut made[number]),
                false => made[number].clone(),
            };
            let output = match operation {
                Operation::Convolution(layer) => layer.apply(&made[inputs[0]])?,
                Operation::Depthwise(layer) => layer.apply(&made[inputs[0]])?,
                Operation::Add => own(inputs[0]).combine(&made[inputs[1]], |one, other| one + other)?,
                Operation::Multiply => own(inputs[0]).combine(&made[inputs[1]], |one, other| one * other)?,
                Operation::Mean => made[inputs[0]].mean(),
                Operation::MeanOfColumnPairs => made[inputs[0]].mean_of_column_pairs(),
                Operation::GreatestOfFour => own(inputs[0]).greatest_of_four(),
                Operation::Enlarge(side) => made[inputs[0]].enlarged(*side),
                Operation::Join => Features::join(&inputs.iter().map(|&number| &made[number]).collect::<Vec<_>>())?,
            };
            inputs.iter().filter(|number| is_spent(number)).for_each(|&number| made[number] = Features::default());
            made.push(output);
        }
        made.pop()
    }
}

/// With how many of the node's inputs are pictures.
fn unweighted(graph: &Graph, node: &NodeProto) -> Option<(Operation, usize)> {
    let says = |name, value| attribute(node, name).is_some_and(|it| it.s.as_deref() == Some(value));
    Some(match operator(node) {
        "Add" => (Operation::Add, 2),
        "Mul" => (Operation::Multiply, 2),
        "GlobalAveragePool" => (Operation::Mean, 1),
        "ReduceMean" if sizes(node, "axes", 0)? == [2, 3] => (Operation::Mean, 1),
        // The three rows are all that is left of a strip. The makers train on several heights, and then pool all rows.
        "AveragePool" => match window(node)? {
            Window { size: [3, 2], strides: [3, 2], padding_before: [0, 0], padding_after: [0, 0] } => {
                (Operation::MeanOfColumnPairs, 1)
            }
            _ => return None,
        },
        "MaxPool" => match window(node)? {
            Window { size: [2, 2], strides: [1, 1], padding_before: [0, 0], padding_after: [1, 1] } => {
                (Operation::GreatestOfFour, 1)
            }
            _ => return None,
        },
        "Resize" if says("mode", "nearest") && says("nearest_mode", "floor") => {
            let [1.0, 1.0, down, across] = graph.constant(node, 2)?.values[..] else { return None };
            let is_plain =
                down == across && down.fract() == 0.0 && says("coordinate_transformation_mode", "asymmetric");
            is_plain.then_some((Operation::Enlarge(down as usize), 1))?
        }
        "Concat" if attribute(node, "axis")?.i == Some(1) => (Operation::Join, node.input.len()),
        _ => return None,
    })
}

fn window(node: &NodeProto) -> Option<Window> {
    let (size, strides) = (sizes(node, "kernel_shape", 0)?, sizes(node, "strides", 1)?);
    let [top, left, bottom, right] = match attribute(node, "auto_pad").and_then(|it| it.s.as_deref()) {
        None | Some("NOTSET") => sizes(node, "pads", 0)?,
        Some("SAME_UPPER") if size == [2, 2] && strides == [1, 1] => [0, 0, 1, 1],
        _ => return None,
    };
    let is_plain = sizes(node, "dilations", 1)? == [1, 1] && top.max(bottom) < size[0] && left.max(right) < size[1];
    is_plain.then_some(Window { size, strides, padding_before: [top, left], padding_after: [bottom, right] })
}

/// Takes in the bias and the activation that follow `node`, and moves `next` past them.
fn convolution(graph: &Graph, node: &NodeProto, next: &mut usize) -> Option<Operation> {
    let (window, weights) = (window(node)?, graph.constant(node, 1)?);
    let [outputs, channels, height, width] = weights.shape[..] else { return None };
    let mut bias = graph.constant(node, 2).map_or(vec![0.0; outputs], |bias| bias.values);
    let addend = graph.chain(*next - 1, ["Conv", "Add"]).and_then(|[_, sum]| graph.constant(sum, 1));
    if let Some(addend) = addend.filter(|it| it.shape == [1, outputs, 1, 1]) {
        bias.iter_mut().zip(addend.values).for_each(|(bias, addend)| *bias += addend);
        *next += 1;
    }
    let (activation, nodes) = activation(graph, *next).unwrap_or((Activation::None, 0));
    *next += nodes;
    // ONNX has the window's pixels within each channel, and here it is the other way about.
    let pixels = height * width;
    let by_pixel = |weights: &[f32]| -> Vec<f32> {
        (0..pixels).flat_map(|pixel| weights.iter().skip(pixel).step_by(pixels).copied()).collect()
    };
    let groups = attribute(node, "group").and_then(|it| it.i).unwrap_or(1) as usize;
    if groups == 1 {
        let inputs = channels * pixels;
        let weights = match pixels {
            1 => weights.values,
            _ => weights.values.chunks(inputs).flat_map(by_pixel).collect(),
        };
        let dense = Dense::new(&weights, [inputs, outputs], [1, inputs], bias, activation)?;
        return Some(Operation::Convolution(Convolution { window, dense }));
    }
    let is_depthwise = groups == outputs && channels == 1 && outputs.is_multiple_of(CHANNELS_IN_GROUP) && nodes == 0;
    is_depthwise.then(|| Operation::Depthwise(Depthwise { window, weights: by_pixel(&weights.values), bias }))
}

/// The activation that starts at `place` and alone takes what the node before gives, with its number of nodes.
fn activation(graph: &Graph, place: usize) -> Option<(Activation, usize)> {
    let (before, node) = (&graph.nodes[place - 1], graph.nodes.get(place)?);
    let number = |name, default| attribute(node, name).and_then(|it| it.f).unwrap_or(default);
    let takes_it = |node: &NodeProto| node.input.contains(&before.output[0]);
    match (operator(node), graph.uses(before)) {
        _ if !takes_it(node) => None,
        ("Relu", 1) => Some((Activation::Relu, 1)),
        ("HardSigmoid", 1) => {
            Some((Activation::HardSigmoid { slope: number("alpha", 0.2), offset: number("beta", 0.5) }, 1))
        }
        // x (1 + erf(x / √2)) / 2
        ("Div", 2) => {
            let [divide, _, add, gate, halve] = graph.chain(place, ["Div", "Erf", "Add", "Mul", "Mul"])?;
            let is_by = |node, number| graph.constant(node, 1).is_some_and(|it| it.values == [number]);
            let is_gelu = is_by(divide, SQRT_2) && is_by(add, 1.0) && takes_it(gate) && is_by(halve, 0.5);
            is_gelu.then_some((Activation::Gelu, 5))
        }
        _ => None,
    }
}
