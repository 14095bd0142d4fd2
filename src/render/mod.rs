//! Reports as text, data and pictures. Whatever the user named stays text in each of them.

mod aldebaran;
mod dot;
pub(crate) mod explanation;
mod figure;
mod format;
pub(crate) mod json;
mod layout;
mod markdown;
pub(crate) mod profiles;
pub(crate) mod solution;
mod svg;
pub(crate) mod text;
pub(crate) mod words;

pub(crate) use figure::View;
pub(crate) use format::{Format, Subject, Unwritten};
