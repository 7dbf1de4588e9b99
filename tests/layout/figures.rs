//! Pictures, charts and drawings.

use serde_json::json;

use super::page::{BODY, PROSE, Page, SMALL, outline, page};
use crate::pdf::build::Pdf;
use crate::support::{blocks, file_with, read, run};

/// A plot from 120 to 320 across and 300 to 380 down.
fn chart(page: &mut Page) -> &mut Page {
    page.level(120.0, 320.0, &[300.0, 320.0, 340.0, 360.0, 380.0]);
    page.rows(SMALL, &[105.0], 302.8, 20.0, &["50", "40", "30", "20", "10"]);
    page.row(SMALL, &[140.0, 200.0, 260.0], 392.0, "May|June|July").turned(SMALL, 95.0, 355.0, 90.0, "Stones")
}

fn between_paragraphs(figure: impl Fn(&mut Page) -> &mut Page) -> Page {
    let mut page = page();
    figure(page.lines(BODY, 72.0, 200.0, &PROSE)).lines(BODY, 72.0, 480.0, &PROSE);
    page
}

#[test]
fn a_chart_is_one_block_with_its_labels_and_its_caption() {
    let page = between_paragraphs(|page| {
        chart(page).text(SMALL, 200.0, 412.0, "Month").text(BODY, 72.0, 435.0, "Figure 1. Stones moved")
    });
    let reading = page.read();
    let [_, figure, caption, _] = blocks(&reading)[..] else { panic!("{:?}", outline(&reading)) };
    assert_eq!((&figure["figure"], &caption["kind"]), (&json!(1), &json!("caption")));
    let mut labels: Vec<&str> = figure["text"].as_str().unwrap().split_whitespace().collect();
    labels.sort_unstable();
    assert_eq!(labels.join(" "), "10 20 30 40 50 July June May Month Stones");
    let [left, top, width, height] = [0, 1, 2, 3].map(|side| figure["bbox"][side].as_f64().unwrap());
    assert!(left < 90.0 && top < 300.0 && left + width >= 320.0 && (412.0..425.0).contains(&(top + height)));
}

#[test]
fn a_frame_holds_a_charts_title_and_legend() {
    let page = between_paragraphs(|page| {
        chart(page).raw("72 360 330 190 re S").text(BODY, 180.0, 264.0, "Repairs").text(SMALL, 365.0, 340.0, "North")
    });
    assert_eq!(page.outline(), ["paragraph: The keeper walks", "figure: Repairs 50 40", "paragraph: The keeper walks"]);
}

#[test]
fn a_caption_makes_one_figure_of_its_panels() {
    let page = between_paragraphs(|page| {
        page.picture(72.0, 280.0, 90.0, 90.0).picture(180.0, 280.0, 90.0, 90.0);
        page.row(SMALL, &[110.0, 220.0], 382.0, "(a)|(b)").text(BODY, 72.0, 405.0, "Figure 1. The two gates")
    });
    assert_eq!(page.outline()[1..3], ["figure: (a) (b)", "caption: Figure 1. The"]);
}

#[test]
fn a_picture_is_a_figure_unless_it_is_an_icon_or_a_background() {
    let cases: [(&[[f32; 4]], usize, u64); 5] = [
        (&[[72.0, 280.0, 200.0, 100.0]], 1, 1),
        (&[[72.0, 280.0, 200.0, 20.0], [72.0, 400.0, 200.0, 20.0]], 2, 2),
        (
            &[
                [72.0, 280.0, 200.0, 8.0],
                [72.0, 288.0, 200.0, 8.0],
                [72.0, 296.0, 200.0, 8.0],
                [72.0, 304.0, 200.0, 40.0],
            ],
            1,
            1,
        ),
        (&[[72.0, 280.0, 20.0, 20.0]], 0, 1),
        (&[[60.0, 180.0, 240.0, 80.0]], 0, 1),
    ];
    for (pictures, figures, count) in cases {
        let mut page = page();
        pictures.iter().fold(&mut page, |page, [x, y, width, height]| page.picture(*x, *y, *width, *height));
        let reading = page.lines(BODY, 72.0, 200.0, &PROSE).read();
        assert_eq!(outline(&reading).iter().filter(|block| *block == "figure: ").count(), figures, "{pictures:?}");
        assert_eq!(reading["limitations"][0]["count"], count, "{pictures:?}");
    }
}

#[test]
fn figures_are_numbered_through_the_document_without_its_scans_and_logos() {
    let mut pdf = Pdf::default();
    page().picture(0.0, 0.0, 600.0, 800.0).add_to(&mut pdf, "");
    page().picture(72.0, 280.0, 100.0, 100.0).add_to(&mut pdf, "");
    for _ in 0..2 {
        between_paragraphs(|page| page.picture(450.0, 20.0, 80.0, 50.0).picture(72.0, 280.0, 200.0, 100.0))
            .add_to(&mut pdf, "");
    }
    let numbers = |args: &[&str]| -> Vec<u64> {
        blocks(&read(&pdf.bytes(), args)).iter().filter_map(|block| block["figure"].as_u64()).collect()
    };
    assert_eq!((numbers(&[]), numbers(&["--pages", "4"])), (vec![1, 2, 3], vec![3]));
    let file = file_with("");
    run("render", &pdf.bytes(), &["--figure", "3", "--output", file.path().to_str().unwrap()]);
    let png = std::fs::read(file.path()).unwrap();
    let side = |at: usize| u32::from_be_bytes(png[at..at + 4].try_into().unwrap());
    assert!(side(16).abs_diff(2 * side(20)) <= 2);
}
