//! An ONNX graph, from whose ends nodes can be cut.

use std::collections::HashMap;

use rten_onnx::onnx::{AttributeProto, DataType, GraphProto, NodeProto, TensorProto, ValueInfoProto};

pub struct Graph {
    /// In the order in which they run.
    pub nodes: Vec<NodeProto>,
    constants: HashMap<String, TensorProto>,
    pub input: String,
    output: String,
}

pub struct Constant {
    pub shape: Vec<usize>,
    pub values: Vec<f32>,
}

pub fn operator(node: &NodeProto) -> &str {
    node.op_type.as_deref().unwrap_or_default()
}

pub fn attribute<'a>(node: &'a NodeProto, name: &str) -> Option<&'a AttributeProto> {
    node.attribute.iter().find(|attribute| attribute.name.as_deref() == Some(name))
}

/// An attribute that is a list of `N` sizes, each of which is `default` if it is absent.
pub fn sizes<const N: usize>(node: &NodeProto, name: &str, default: usize) -> Option<[usize; N]> {
    let Some(list) = attribute(node, name) else { return Some([default; N]) };
    list.ints.iter().map(|&size| size.try_into().ok()).collect::<Option<Vec<usize>>>()?.try_into().ok()
}

impl Graph {
    /// The makers' exporter strews a graph with nodes that only rename a value. They are left out.
    pub fn new(graph: GraphProto) -> Option<Self> {
        let (mut nodes, mut originals) = (Vec::new(), HashMap::<String, String>::new());
        for mut node in graph.node {
            for name in &mut node.input {
                *name = originals.get(name).unwrap_or(name).clone();
            }
            if operator(&node) == "Identity" {
                originals.insert(node.output.pop()?, node.input.pop()?);
            } else {
                nodes.push(node);
            }
        }
        let [input, output] = [graph.input, graph.output].map(|values| values.into_iter().next()?.name);
        let output = output.map(|name| originals.remove(&name).unwrap_or(name));
        let constants = graph.initializer.into_iter().filter_map(|it| Some((it.name.clone()?, it))).collect();
        Some(Self { nodes, constants, input: input?, output: output? })
    }

    /// The input of `node` that has this place, if it is a constant of floats.
    pub fn constant(&self, node: &NodeProto, place: usize) -> Option<Constant> {
        let tensor = self.constants.get(node.input.get(place)?).filter(|it| it.data_type == Some(DataType::FLOAT))?;
        let values = match &tensor.raw_data {
            Some(raw) => raw.borrow().as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect(),
            None => tensor.float_data.clone(),
        };
        Some(Constant { shape: tensor.dims.iter().map(|&size| size as usize).collect(), values })
    }

    /// The nodes from `start` on, if they have these operators, and each but the last serves the next alone.
    pub fn chain<const N: usize>(&self, start: usize, operators: [&str; N]) -> Option<&[NodeProto; N]> {
        let nodes: &[NodeProto; N] = self.nodes.get(start..)?.first_chunk()?;
        let is_linked = |pair: &[NodeProto]| pair[1].input.contains(&pair[0].output[0]) && self.uses(&pair[0]) == 1;
        (nodes.iter().map(operator).eq(operators) && nodes.windows(2).all(is_linked)).then_some(nodes)
    }

    /// How many nodes take what `node` gives.
    pub fn uses(&self, node: &NodeProto) -> usize {
        self.nodes.iter().filter(|other| other.input.contains(&node.output[0])).count()
    }

    pub fn start_at(&mut self, place: usize) {
        self.input = self.nodes[place - 1].output[0].clone();
        self.nodes.drain(..place);
    }

    pub fn end_before(&mut self, place: usize) {
        self.output = self.nodes[place].input[0].clone();
        self.nodes.truncate(place);
    }

    pub fn into_rest(mut self) -> GraphProto {
        let value = |name| vec![ValueInfoProto { name: Some(name), ..ValueInfoProto::default() }];
        let names = self.nodes.iter().flat_map(|node| &node.input);
        let initializer = names.filter_map(|name| self.constants.remove(name)).collect();
        let (input, output) = (value(self.input), value(self.output));
        GraphProto { node: self.nodes, initializer, input, output, value_info: Vec::new() }
    }
}
