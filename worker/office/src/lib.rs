//! Word, Excel and PowerPoint files, new and old, and RTF.

mod art;
mod compatibility;
mod drawing;
pub mod encryption;
pub mod flat;
mod math;
mod objects;
mod package;
mod properties;
mod sheets;
mod slides;
mod summary;
mod word;

use docmoat_model::container::Zip;
use docmoat_model::prose::WriteFragment;
use docmoat_model::xml::Ns;
use docmoat_model::{Answer, Result};
use docmoat_protocol::{Damage, FileType, Foreign};

use self::package::Package;
pub use self::package::{detect as detect_package, detect_other as detect_other_package};
pub use self::sheets::embedded::write_object_file;
pub use self::sheets::xls;
pub use self::slides::ppt;
pub use self::word::{doc, rtf};

/// Its main part settles what an Office Open XML package is, whatever it declares.
pub fn open_package(file_type: FileType, zip: &Zip, write_fragment: WriteFragment, answer: &mut Answer) -> Result {
    let Some(package) = &Package::open(zip, write_fragment)? else {
        file_type.format()?;
        return Err(Damage::MissingPart.into());
    };
    if package.main.name.to_ascii_lowercase().ends_with(".bin") {
        return sheets::xlsb::open(package, answer);
    }
    let main = package.xml(&package.main.name)?;
    match main.element().name() {
        (Ns::Word, "document") => word::docx::open(package, main, answer),
        (Ns::Presentation, "presentation") => slides::pptx::open(package, main, answer),
        (Ns::Sheet, "workbook") => sheets::xlsx::open(package, main, answer),
        _ => Err(Foreign::OtherOfficePackage.into()),
    }
}
