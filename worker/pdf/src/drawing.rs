//! Draws a page with hayro, to show it or for OCR. The standard fonts and CMaps are built in.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use docmoat_model::{Drawing, Result, Sink};
use docmoat_protocol::{Damage, Framing, LimitationCode};
use docmoat_vision::ocr;
use docmoat_vision::picture::{Raster, View};
use hayro::hayro_interpret::font::{FontQuery, Glyph, GlyphRun};
use hayro::hayro_interpret::util::TransformExt;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, InterpreterWarning, SoftMask, interpret_page,
};
use hayro::kurbo::{Affine, BezPath, Point, Rect};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::vello_cpu::{PixmapMut, RasterizerSettings, RenderContext, Resources, TargetInit};
use hayro::{RenderCache, RenderSettings};
use hayro_cmap::BfString;
use hayro_syntax::page::Page;

pub fn render(page: &Page, framing: &Framing) -> Result<Drawing> {
    let view = view(page, framing)?;
    let (raster, gaps) = draw(page, &view, RenderSettings::default())?;
    Ok(view.drawing(raster, gaps))
}

/// Writes what OCR reads on a page into the open section.
pub fn read_by_ocr(page: &Page, models: &ocr::Models, sink: &mut Sink) -> Result {
    sink.flush()?;
    let (raster, view, gaps) = for_ocr(page, &ocr::PAGE_FRAMING)?;
    gaps.into_iter().try_for_each(|code| sink.limitation(code))?;
    ocr::read(&raster, view.region.size(), models, sink)
}

/// Gray pixels, with what they show and what is missing from them.
pub fn for_ocr(page: &Page, framing: &Framing) -> Result<(Raster, View, Vec<LimitationCode>)> {
    let view = view(page, framing)?;
    let (raster, gaps) = draw(page, &view, RenderSettings { force_image_interpolation: true, ..Default::default() })?;
    Ok((raster.into_gray(), view, gaps))
}

fn view(page: &Page, framing: &Framing) -> Result<View> {
    View::new(framing, <[f32; 2]>::from(page.render_dimensions()).map(f64::from))
}

/// What the renderer has said or asked for while it drew.
#[derive(Default)]
struct Reports {
    lacks_part: AtomicBool,
    lacks_font: AtomicBool,
    has_substitute: AtomicBool,
    /// A font that numbers its glyphs its own way was replaced.
    has_composite_substitute: AtomicBool,
}

/// Gives the pixels, and the limitations that say what is missing from them.
fn draw(page: &Page, view: &View, settings: RenderSettings) -> Result<(Raster, Vec<LimitationCode>)> {
    let (width, height, region) = (view.width as u16, view.height as u16, view.region);
    let transform = Affine::scale_non_uniform(f64::from(width) / region.width(), f64::from(height) / region.height())
        * Affine::translate(-region.origin().to_vec2())
        * page.initial_transform(true).to_kurbo();
    let (reports, mut context) = (Arc::new(Reports::default()), RenderContext::new(width, height));
    let interpreter = reporting_to(&reports);
    hayro::render_into(page, &RenderCache::new(), &interpreter, &settings, &mut context, transform);
    context.flush();
    let mut samples = vec![0; 4 * usize::from(width) * usize::from(height)];
    context.render_with(
        PixmapMut::new(width, height, &mut samples).ok_or(Damage::Structure)?,
        &mut Resources::default(),
        RasterizerSettings { target_init: TargetInit::Clear(WHITE), ..RasterizerSettings::default() },
    );
    drop(context);

    let mut check = GlyphCheck {
        target: Rect::new(0.0, 0.0, width.into(), height.into()),
        needs_characters: reports.has_composite_substitute.load(Relaxed),
        lacks_glyph: reports.lacks_font.load(Relaxed),
    };
    if reports.has_substitute.load(Relaxed) && !check.lacks_glyph {
        let cache = InterpreterCache::new();
        interpret_page(page, &mut Context::new(transform, check.target, &cache, page.xref(), interpreter), &mut check);
    }
    let gaps = [
        check.lacks_glyph.then_some(LimitationCode::FontNotDrawn),
        reports.lacks_part.load(Relaxed).then_some(LimitationCode::PartNotDrawn),
    ];
    Ok((opaque(width.into(), height.into(), samples), gaps.into_iter().flatten().collect()))
}

/// Most pages have no colour, and then take a third of the bytes to send and to encode.
fn opaque(width: usize, height: usize, samples: Vec<u8>) -> Raster {
    let is_gray = |row: &[u8]| row.as_chunks().0.iter().fold(0, |sum, [r, g, b, _]| sum | (r ^ g) | (r ^ b)) == 0;
    let raster = Raster { width, height, channels: 4, samples };
    match raster.samples.chunks(4 * width).all(is_gray) {
        true => raster.map(|[gray, _, _, _]| [gray]),
        false => raster.map(|[r, g, b, _]| [r, g, b]),
    }
}

fn reporting_to(reports: &Arc<Reports>) -> InterpreterSettings {
    let (of_fonts, of_warnings, defaults) = (reports.clone(), reports.clone(), InterpreterSettings::default());
    let built_in = defaults.font_resolver.clone();
    InterpreterSettings {
        font_resolver: Arc::new(move |query| {
            of_fonts.has_substitute.store(true, Relaxed);
            let is_composite = matches!(query, FontQuery::Fallback(font) if font.character_collection.is_some());
            of_fonts.has_composite_substitute.fetch_or(is_composite, Relaxed);
            built_in(query)
        }),
        warning_sink: Arc::new(move |warning| match warning {
            InterpreterWarning::UnsupportedFont => of_warnings.lacks_font.store(true, Relaxed),
            InterpreterWarning::ImageDecodeFailure => of_warnings.lacks_part.store(true, Relaxed),
            // A tick box that is off has no appearance, rightly.
            _ => {}
        }),
        ..defaults
    }
}

/// Looks for characters that a substitute font does not have, which the renderer passes over in silence.
struct GlyphCheck {
    target: Rect,
    /// A glyph with no known character may have been drawn as any other.
    needs_characters: bool,
    lacks_glyph: bool,
}

impl GlyphCheck {
    fn is_missing(&self, glyph: &Glyph) -> bool {
        let Glyph::Outline(outline) = glyph else { return false };
        match glyph.as_unicode() {
            None => self.needs_characters,
            // Every substitute has Latin-1.
            Some(BfString::Char(character)) if character <= 'ÿ' || character.is_whitespace() => false,
            Some(_) => outline.glyph_id().to_u32() == 0 || outline.outline().is_empty(),
        }
    }
}

impl<'a> Device<'a> for GlyphCheck {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        if !self.lacks_glyph && !matches!(mode, DrawMode::Invisible) {
            let shows = |place: Affine| self.target.contains(props.transform * place * Point::ZERO);
            self.lacks_glyph = run.glyphs().iter().any(|glyph| shows(glyph.transform()) && self.is_missing(glyph));
        }
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}
    fn pop_transparency_group(&mut self) {}
}
