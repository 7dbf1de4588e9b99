//! Takes attachments from the worker that holds them.

use std::ops::ControlFlow::{Break, Continue};

use docmoat_protocol::{Attachment, Contents, Format, Frame, Handover, Limitation, NameHint, SectionRange, Task};

use super::conversation::Conversation;
use super::share::{Resource, Share};
use super::{Input, Run};
use crate::delivery::{Event, Upload};
use crate::error::{Error, Result};
use crate::options::Options;
use crate::process::Watch;

/// How the name of a compressed or signed file ends.
const WRAPPER_ENDINGS: [&str; 6] = ["gz", "gzip", "bz2", "bzip2", "xz", "p7m"];

/// An attachment as its holder has handed it over.
pub struct Parcel {
    pub about: Attachment,
    pub content: Result<Vec<u8>>,
}

/// What comes in a handover between two attachments.
pub enum Next {
    Attachment(Attachment),
    End,
}

impl Conversation {
    /// Reads on to the next attachment, and adds the `limitations` that come on the way.
    pub fn next_attachment(&mut self, watch: &Watch, limitations: &mut Vec<Limitation>) -> Result<Next> {
        let found = self.listen(watch, |event| {
            match event {
                Event::Frame(Frame::Attachment(about), _) => return Ok(Break(Next::Attachment(about.clone()))),
                Event::Frame(Frame::Limitation(own), _) if limitations.iter().all(|it| it.code != own.code) => {
                    limitations.push(*own);
                }
                _ => {}
            }
            Ok(Continue(()))
        })?;
        Ok(found.unwrap_or(Next::End))
    }

    /// The rest of the attachment that has been announced.
    pub fn take_parcel(&mut self, about: Attachment, watch: &Watch, share: &mut Share) -> Result<Parcel> {
        let mut content = Ok(Vec::new());
        self.listen(watch, |event| {
            match (event, &mut content) {
                (Event::Frame(Frame::Bytes(bytes), _), so_far) => {
                    share.spend(Resource::Expansion, bytes.len() as u64)?;
                    if let Ok(file) = so_far {
                        match Error::unless_input_fits((file.len() + bytes.len()) as u64, watch.limits) {
                            Ok(()) => file.extend_from_slice(bytes),
                            Err(error) => *so_far = Err(error),
                        }
                    }
                }
                (Event::Frame(Frame::AttachmentEnd(failure), _), so_far) => {
                    if let Some(failure) = failure {
                        *so_far = Err(Error::from_failure(*failure, watch.limits));
                    }
                    return Ok(Break(()));
                }
                _ => {}
            }
            Ok(Continue(()))
        })?;
        Ok(Parcel { about, content })
    }
}

impl Input {
    /// The name of the one file that it holds, if its own name says that it only wraps one.
    pub fn unwrapped_name(&self) -> Option<&str> {
        let (stem, ending) = self.options.name.as_deref()?.rsplit_once('.')?;
        WRAPPER_ENDINGS.iter().any(|own| own.eq_ignore_ascii_case(ending)).then(|| stem.rsplit('/').next())?
    }

    /// The name of one of its attachments, where it is of this `format`.
    pub fn name_of(&self, about: &Attachment, format: Format) -> String {
        let unwrapped = self.unwrapped_name().filter(|_| format.is_compression() || format == Format::P7m);
        about.name.as_deref().or(unwrapped).unwrap_or("unnamed").into()
    }

    /// One of its attachments. A separator that was named for the whole applies to each.
    pub fn within(&self, name: String, hint: NameHint, file: Vec<u8>) -> Self {
        let hint = if hint == NameHint::None { NameHint::of(&name) } else { hint };
        Self { upload: Upload::new(file.into()), options: Options { name: Some(name), ..self.options.clone() }, hint }
    }
}

impl Run<'_> {
    /// The attachment that these `steps` lead to from `holder`. One worker for each step takes the next out.
    pub(super) fn select(&mut self, holder: &Input, steps: &[u32]) -> Result<Input> {
        let watch = self.watch;
        if steps.len() > watch.limits.nesting() {
            return Err(Error::nested_too_deep(watch.limits));
        }
        let mut share = Share::whole(&watch, &self.clock);
        steps.iter().try_fold(holder.clone(), |holder, &first| {
            let mut question = self.question(Task::Attachments, SectionRange::ALL, &holder);
            question.request.handover = Some(Handover { first, contents: Contents::One });
            let mut conversation = Conversation::start(self.pool, question, &watch)?;
            let mut take_out = || {
                let format = conversation.listen(&watch, |event| {
                    Ok(if let Event::Frame(Frame::Document(it), _) = event { Break(it.format) } else { Continue(()) })
                })?;
                let (Some(format), Next::Attachment(about)) =
                    (format, conversation.next_attachment(&watch, &mut Vec::new())?)
                else {
                    return Err(Error::internal());
                };
                let Parcel { about, content } = conversation.take_parcel(about, &watch, &mut share)?;
                Ok(holder.within(holder.name_of(&about, format), about.hint, content?))
            };
            let outcome = take_out();
            self.retire(conversation);
            outcome
        })
    }
}
