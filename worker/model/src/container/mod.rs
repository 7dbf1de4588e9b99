//! The two containers that office documents come in, held to the job's limits.

mod bytes;
mod cipher;
mod inflate;
mod ole;
mod zip;

pub use self::bytes::Bytes;
pub use self::cipher::decrypt_aes;
pub use self::inflate::Stream;
pub use self::ole::Ole;
pub use self::zip::{Zip, pack, resolve};
