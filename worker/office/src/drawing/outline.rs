//! The outlines of shapes, from their presets or their own paths.

use docmoat_model::geometry::Point;
use docmoat_model::scene::Outline;
use docmoat_model::xml::Node;

use super::colour::degrees;

/// A curve is followed in this many straight steps.
const CURVE_STEPS: u8 = 4;
const ARC_STEPS: u8 = 12;
/// Words in the names of presets that fill all of their box, or all but its corners.
const BOXES: [&str; 8] = ["rect", "Rect", "Process", "actionButton", "plaque", "bevel", "foldedCorner", "Terminator"];
/// Words in the names of presets that need not cover their middle.
const HOLLOW: [&str; 24] = [
    "rame",
    "donut",
    "arc",
    "Arc",
    "corner",
    "moon",
    "chord",
    "pie",
    "noSmoking",
    "Brace",
    "brace",
    "racket",
    "bent",
    "uturn",
    "curved",
    "ircular",
    "swoosh",
    "leftUp",
    "math",
    "Stripe",
    "Tabs",
    "Connector",
    "chevron",
    "Collate",
];

fn preset<'t>(properties: Node<'t>) -> Option<&'t str> {
    properties.child("prstGeom")?.keyword("prst")
}

pub fn is_line(properties: Node) -> bool {
    matches!(preset(properties), Some("line" | "straightConnector1"))
}

pub fn of(properties: Node) -> Outline {
    if let Some((contours, _)) = adjusted(properties) {
        return Outline::Polygon(contours.into());
    }
    let polygon = |corners: &[Point]| Outline::Polygon([corners.to_vec()].into());
    match preset(properties) {
        None => {
            properties.child("custGeom").map_or(Outline::Box, |own| custom(own, properties).unwrap_or(Outline::Hollow))
        }
        Some("ellipse" | "flowChartConnector" | "wedgeEllipseCallout" | "smileyFace") => Outline::Ellipse,
        Some("diamond" | "flowChartDecision") => polygon(&[[0.5, 0.0], [1.0, 0.5], [0.5, 1.0], [0.0, 0.5]]),
        Some("triangle") => polygon(&[[0.5, 0.0], [1.0, 1.0], [0.0, 1.0]]),
        Some("rtTriangle") => polygon(&[[0.0, 0.0], [1.0, 1.0], [0.0, 1.0]]),
        Some(name) if BOXES.iter().any(|word| name.contains(word)) => Outline::Box,
        Some(name) if HOLLOW.iter().any(|word| name.contains(word)) => Outline::Hollow,
        Some(_) => Outline::Unknown,
    }
}

/// The share of its size that a preset keeps between each side and its text.
pub fn text_margins(properties: Node) -> [f32; 4] {
    match preset(properties) {
        Some("ellipse" | "flowChartConnector" | "wedgeEllipseCallout" | "smileyFace") => [0.146; 4],
        Some("diamond" | "flowChartDecision") => [0.25; 4],
        Some("triangle") => [0.25, 0.5, 0.25, 0.0],
        Some("rtTriangle") => [0.083, 0.583, 0.417, 0.083],
        _ => adjusted(properties).map_or([0.0; 4], |(_, margins)| margins),
    }
}

/// The contours and text margins of a preset that has one handle, which is set as a share of its shorter side.
fn adjusted(properties: Node) -> Option<(Vec<Vec<Point>>, [f32; 4])> {
    let (name, extent) = (preset(properties)?, properties.at(&["xfrm", "ext"])?);
    let (usual, most) = match name {
        "frame" => (0.125, 0.5),
        "octagon" => (0.293, 0.5),
        "donut" | "hexagon" | "trapezoid" => (0.25, 0.5),
        "parallelogram" => (0.25, 1.0),
        "homePlate" | "chevron" => (0.5, 1.0),
        _ => return None,
    };
    let stated =
        || properties.at(&["prstGeom", "avLst", "gd"])?.keyword("fmla")?.strip_prefix("val ")?.parse::<u32>().ok();
    let [width, height] = [extent.number::<u32>("cx")?, extent.number("cy")?].map(|side| side.max(1) as f32);
    let length = stated().map_or(usual, |own| own as f32 / 100_000.0) * width.min(height);
    let [x, y] = [width, height].map(|side| (length / side).min(most));
    let (right, bottom) = (1.0 - x, 1.0 - y);
    let ring = |x: f32, y: f32| vec![[x, y], [1.0 - x, y], [1.0 - x, 1.0 - y], [x, 1.0 - y]];
    let oval = |x: f32, y: f32| arc([1.0 - x, 0.5], [0.5 - x, 0.5 - y], 0.0, 360.0).collect();
    let sides = [x.min(0.25), 0.0, x.min(0.25), 0.0];
    Some(match name {
        "frame" => (vec![ring(0.0, 0.0), ring(x, y)], [x, y, x, y]),
        "donut" => (vec![oval(0.0, 0.0), oval(x, y)], [0.146; 4]),
        "octagon" => {
            let upper = [[0.0, y], [x, 0.0], [right, 0.0], [1.0, y]];
            let lower = [[1.0, bottom], [right, 1.0], [x, 1.0], [0.0, bottom]];
            (vec![[upper, lower].concat()], [x / 2.0, y / 2.0, x / 2.0, y / 2.0])
        }
        "hexagon" => (vec![vec![[0.0, 0.5], [x, 0.0], [right, 0.0], [1.0, 0.5], [right, 1.0], [x, 1.0]]], [0.15; 4]),
        "trapezoid" => (vec![vec![[0.0, 1.0], [x, 0.0], [right, 0.0], [1.0, 1.0]]], sides),
        "parallelogram" => (vec![vec![[0.0, 1.0], [x, 0.0], [1.0, 0.0], [right, 1.0]]], sides),
        _ => {
            let notch = if name == "chevron" { x } else { 0.0 };
            let margins = if notch < 0.5 { [notch, 0.0, notch.max(x / 2.0), 0.0] } else { [0.0; 4] };
            (vec![vec![[0.0, 0.0], [right, 0.0], [1.0, 0.5], [right, 1.0], [0.0, 1.0], [notch, 0.5]]], margins)
        }
    })
}

/// `None` if a point is given by a formula.
fn custom(geometry: Node, properties: Node) -> Option<Outline> {
    let mut contours: Vec<Vec<Point>> = Vec::new();
    for path in geometry.child("pathLst")?.children().filter(|path| path.keyword("fill") != Some("none")) {
        let side =
            |own, of_shape| path.number::<f32>(own).or_else(|| properties.at(&["xfrm", "ext"])?.number(of_shape));
        let size = [side("w", "cx")?, side("h", "cy")?];
        let place = |node: Node, name, axis: usize| match node.keyword(name)? {
            "l" | "t" => Some(0.0),
            "hc" | "vc" | "wd2" | "hd2" => Some(0.5),
            "r" | "b" | "w" | "h" => Some(1.0),
            number => Some(number.parse::<f32>().ok()? / size[axis]),
        };
        for step in path.children() {
            let points = step.children().map(|point| Some([place(point, "x", 0)?, place(point, "y", 1)?]));
            let points = points.take(3).collect::<Option<Vec<Point>>>()?;
            if step.local_name() == "moveTo" {
                contours.push(points);
                continue;
            }
            let contour = contours.last_mut()?;
            let from = *contour.last()?;
            match step.local_name() {
                "arcTo" => {
                    let radii = [place(step, "wR", 0)?, place(step, "hR", 1)?];
                    contour.extend(arc(from, radii, degrees(step, "stAng")?, degrees(step, "swAng")?));
                }
                "lnTo" | "close" => contour.extend(points),
                _ => contour.extend(
                    (1..=CURVE_STEPS).map(|step| curve(from, &points, f32::from(step) / f32::from(CURVE_STEPS))),
                ),
            }
        }
    }
    Some(Outline::Polygon(contours.into()))
}

fn arc(from: Point, radii: [f32; 2], start: f32, sweep: f32) -> impl Iterator<Item = Point> {
    let on_ellipse = move |degrees: f32| [radii[0] * degrees.to_radians().cos(), radii[1] * degrees.to_radians().sin()];
    (1..=ARC_STEPS).map(move |step| {
        let (first, own) = (on_ellipse(start), on_ellipse(start + sweep * f32::from(step) / f32::from(ARC_STEPS)));
        [0, 1].map(|axis| from[axis] - first[axis] + own[axis])
    })
}

/// The point of a Bézier curve that lies this `share` of the way along it.
fn curve(from: Point, controls: &[Point], share: f32) -> Point {
    let mut points = [&[from], controls].concat();
    for count in (1..points.len()).rev() {
        for index in 0..count {
            points[index] =
                [0, 1].map(|axis| points[index][axis] + (points[index + 1][axis] - points[index][axis]) * share);
        }
    }
    points[0]
}
