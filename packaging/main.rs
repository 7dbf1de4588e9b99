//! Joins the command line and the worker in one executable, which starts itself as the worker.

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: docmoat_worker::Allocator = docmoat_worker::Allocator;

/// What `docmoat check` reads.
macro_rules! samples {
    ($($format:literal)*) => {
        &[$(($format, include_bytes!(concat!("../fixtures/samples/sample.", $format)))),*]
    };
}

fn main() -> ExitCode {
    if std::env::args_os().skip(1).eq(["worker"]) {
        docmoat_worker::run();
    }
    ALLOCATOR.give_back_large_blocks();
    docmoat_cli::main(samples! {
        "pdf" "docx" "xlsx" "pptx" "doc" "xls" "xlsb" "ppt" "odt" "ods" "odp" "rtf" "txt" "md" "csv"
        "html" "mht" "epub" "eml" "msg" "jpeg" "png" "gif" "webp" "bmp" "tiff" "heic"
        "zip" "tar" "gzip" "bzip2" "xz" "7z" "mbox" "pst" "tnef" "p7m"
    })
}
