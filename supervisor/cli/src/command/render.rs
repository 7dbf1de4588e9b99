//! `docmoat render`.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args};
use docmoat_supervisor::internal::{Result, View, Work};
use docmoat_supervisor::{Error, ErrorCode, ImageFormat, Rendering};

use super::args::{Common, Execution, Input, Models};
use super::destination::is_same_file;
use super::output::{Output, say};
use super::progress::Progress;
use super::runner::Runner;
use crate::flags::Source;

#[derive(Args)]
pub struct Render {
    #[command(flatten)]
    input: Input,
    /// The image file to write, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    rendering: Rendering,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    execution: Execution,
}

impl Render {
    /// Nothing is written unless the whole image is there.
    pub fn run(self, flags: &ArgMatches, out: &mut Output) -> Result {
        let Self { input, output, mut rendering, source, execution } = self;
        let is_stdout = output == Path::new("-");
        if is_stdout && io::stdout().is_terminal() {
            return Err(ErrorCode::BadRequest.error("An image is not for a terminal.", "Name a file with -o."));
        }
        if !is_stdout && is_same_file(&input.file, &output) {
            return Err(
                ErrorCode::BadRequest.error("The image would replace the document.", "Name another file with -o.")
            );
        }
        let is_jpeg =
            output.extension().is_some_and(|it| it.eq_ignore_ascii_case("jpg") || it.eq_ignore_ascii_case("jpeg"));
        rendering.format = rendering.format.or(is_jpeg.then_some(ImageFormat::Jpeg));
        let common = Common { view: View::default(), options: source.into(), models: Models::default(), execution };
        let (runner, mut image) = (Runner::new(Work::Render(rendering), common, flags)?, Vec::new());
        runner.run(&input.file, Progress::start(), &mut image)?.iter().for_each(|line| say(line));
        if is_stdout { out.write_all(&image) } else { std::fs::write(output, image) }.map_err(Error::cannot_write)
    }
}
